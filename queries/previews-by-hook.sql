-- Each hook that was previewed: how often, how large, and when
-- A fork that took a preview over counts as a session, and not as another preview.
WITH previewed AS (
    SELECT delivery_id, session_id, label, event, plugin, repository, emitted_units, time
    FROM deliveries
    WHERE source = 'hook' AND outcome = 'preview'
),
held AS (
    SELECT delivery_id, session_id, label, event, plugin, repository, emitted_units, time FROM previewed
    UNION ALL
    SELECT copies.delivery_id AS delivery_id, copies.session_id AS session_id, label, event, plugin, repository, emitted_units, time
    FROM copies INNER JOIN previewed ON copies.delivery_id = previewed.delivery_id
)
SELECT
    label,
    event,
    COUNT(DISTINCT delivery_id) AS previews,
    COUNT(DISTINCT session_id) AS sessions,
    COUNT(DISTINCT repository) AS projects,
    MAX(emitted_units) AS largest_units,
    MIN(time) AS first_time,
    MAX(time) AS last_time,
    plugin
FROM held
GROUP BY label, event, plugin
ORDER BY previews DESC, label, event NULLS LAST, plugin NULLS LAST
