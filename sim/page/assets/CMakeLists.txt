stagesim_module(page_assets)
# In the order in which the page holds them.
stagesim_embed(stagesim_page_assets page_files
    colours.css layout.css views.css body.html
    elements.js reasons.js tabs.js answer.js source.js timeline_rows.js timeline.js accesses.js cells.js
    figures.js main.js)
