-- The whole bill by its parts, as `spend` has it
-- The input of requests from an export of format 1 has no items, and is left out.
WITH charges AS (
    SELECT part, carried_tokens AS tokens, cost_usd FROM context_items
    UNION ALL
    SELECT 'output' AS part, output_tokens AS tokens, output_cost_usd AS cost_usd FROM requests
    UNION ALL
    SELECT 'side_calls' AS part, advisor_input_tokens + advisor_output_tokens AS tokens,
        COALESCE(advisor_cost_usd, 0.0) + COALESCE(web_searches, 0) * 0.01 AS cost_usd
    FROM requests
    WHERE cost_usd IS NOT NULL AND (advisor_model IS NOT NULL OR web_searches IS NOT NULL)
    UNION ALL
    SELECT 'side_calls' AS part, input_tokens + output_tokens AS tokens, cost_usd FROM side_calls
)
SELECT part, SUM(tokens) AS tokens, ROUND(SUM(COALESCE(cost_usd, 0.0)), 6) AS cost_usd
FROM charges
GROUP BY part
ORDER BY part
