stagesim_module(page USES history report LIBRARIES nlohmann_json::nlohmann_json)
# In the order in which the page holds them.
set(assets
    colours.css layout.css views.css body.html
    elements.js reasons.js tabs.js answer.js source.js timeline_rows.js timeline.js accesses.js cells.js
    step_log.js step_values.js steps.js figures.js main.js)
list(TRANSFORM assets PREPEND assets/)
stagesim_embed(stagesim_page page_files assets ${assets})
