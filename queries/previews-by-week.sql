-- Hook texts and previews in each ISO week, in UTC
WITH texts AS (
    SELECT STRFTIME(time, '%G-W%V') AS week, outcome
    FROM deliveries
    WHERE source = 'hook' AND COALESCE(channel, '') <> 'rescue' AND outcome IN ('whole', 'preview')
)
SELECT
    week,
    COUNT(*) AS hook_texts,
    SUM(CASE WHEN outcome = 'preview' THEN 1 ELSE 0 END) AS previews
FROM texts
GROUP BY week
ORDER BY week NULLS LAST
