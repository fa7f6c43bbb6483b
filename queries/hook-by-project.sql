-- Each hook in each project: texts, previews and losses
SELECT
    label,
    event,
    repository,
    COUNT(*) AS texts,
    SUM(CASE WHEN outcome = 'preview' THEN 1 ELSE 0 END) AS previews,
    SUM(CASE WHEN is_loss THEN 1 ELSE 0 END) AS losses,
    MAX(emitted_units) AS largest_units,
    plugin
FROM deliveries
WHERE source = 'hook' AND COALESCE(channel, '') <> 'rescue'
GROUP BY label, event, plugin, repository
ORDER BY losses DESC, label, event NULLS LAST, repository NULLS LAST, plugin NULLS LAST
