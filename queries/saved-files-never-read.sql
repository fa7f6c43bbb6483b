-- Texts that were saved to a file which the model never read
-- The tool result that reads a file names its delivery in `reads_back`, in a fork too.
SELECT delivery_id, time, source, label, emitted_units, saved_path
FROM deliveries
WHERE recovered = 'none' AND delivery_id NOT IN (SELECT reads_back FROM deliveries WHERE reads_back IS NOT NULL)
ORDER BY time NULLS LAST, delivery_id
