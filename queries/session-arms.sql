-- Each session's real arm for each hook: whole, preview, read back, cut, absent or not observable
-- A fork is in the arm of the text that it took over. Its worst text decides, in the order of the report's arms.
-- A text of which nothing arrived counts as absent, and one that was rescued as whole.
WITH sent AS (
    SELECT delivery_id, session_id, label, COALESCE(event, '') AS event, COALESCE(plugin, '') AS plugin,
        COALESCE(text_hash, delivery_id) AS text_key,
        CASE WHEN outcome = 'preview' AND NOT is_loss THEN 'whole' ELSE outcome END AS outcome, recovered
    FROM deliveries
    WHERE source = 'hook' AND COALESCE(channel, '') <> 'rescue'
        AND (outcome IN ('whole', 'preview', 'cut', 'unknown') OR is_loss)
),
held AS (
    SELECT session_id, label, event, plugin, text_key, outcome, recovered FROM sent
    UNION ALL
    SELECT copies.session_id AS session_id, label, event, plugin, text_key, outcome, copies.recovered AS recovered
    FROM copies INNER JOIN sent ON copies.delivery_id = sent.delivery_id
),
texts AS (
    SELECT
        session_id, label, event, plugin,
        MAX(CASE WHEN outcome = 'preview' THEN 1 ELSE 0 END) AS is_previewed,
        MAX(CASE WHEN outcome = 'cut' THEN 1 ELSE 0 END) AS is_cut,
        MAX(CASE WHEN recovered = 'whole' THEN 1 ELSE 0 END) AS is_read,
        MAX(CASE WHEN outcome = 'nothing' THEN 1 ELSE 0 END) AS has_vanished,
        MAX(CASE WHEN outcome = 'unknown' THEN 1 ELSE 0 END) AS is_unknown
    FROM held
    GROUP BY session_id, label, event, plugin, text_key
),
worst AS (
    SELECT
        session_id, label, event, plugin,
        MAX(CASE
            WHEN is_previewed = 1 AND is_read = 0 THEN 5
            WHEN is_cut = 1 THEN 4
            WHEN is_previewed = 1 THEN 3
            WHEN has_vanished = 1 THEN 2
            ELSE is_unknown
        END) AS grade
    FROM texts
    GROUP BY session_id, label, event, plugin
),
hooks AS (SELECT DISTINCT label, event, plugin FROM sent),
pairs AS (SELECT session_id, repository, start, observable, label, event, plugin FROM sessions CROSS JOIN hooks)
SELECT
    pairs.session_id AS session_id, repository, start, pairs.label AS label, pairs.event AS event,
    CASE
        WHEN grade = 5 THEN 'preview'
        WHEN grade = 4 THEN 'cut'
        WHEN grade = 3 THEN 'read back'
        WHEN grade = 2 THEN 'absent'
        WHEN grade = 0 THEN 'whole'
        WHEN grade = 1 OR NOT observable THEN 'not observable'
        ELSE 'absent'
    END AS arm,
    NULLIF(pairs.plugin, '') AS plugin
FROM pairs LEFT JOIN worst
    ON pairs.session_id = worst.session_id AND pairs.label = worst.label AND pairs.event = worst.event AND pairs.plugin = worst.plugin
ORDER BY start NULLS LAST, session_id, label, event, plugin NULLS LAST
