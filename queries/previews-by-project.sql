-- Each project's previews, of hooks and of tool results
-- A fork that took a hook's preview over counts as a session, and not as another preview.
WITH previewed AS (
    SELECT delivery_id, session_id, repository, source FROM deliveries WHERE outcome = 'preview'
),
held AS (
    SELECT session_id, repository, source FROM previewed
    UNION ALL
    SELECT copies.session_id AS session_id, repository, 'copy' AS source
    FROM copies INNER JOIN previewed ON copies.delivery_id = previewed.delivery_id
)
SELECT
    repository,
    SUM(CASE WHEN source = 'hook' THEN 1 ELSE 0 END) AS hook_previews,
    SUM(CASE WHEN source = 'tool' THEN 1 ELSE 0 END) AS tool_previews,
    COUNT(DISTINCT session_id) AS sessions
FROM held
GROUP BY repository
ORDER BY hook_previews DESC, tool_previews DESC, repository NULLS LAST
