-- Where each line of a PAGE or ALTO file stands on the image of its page.
CREATE OR REPLACE VIEW line_layouts AS
SELECT p.work,  -- The work.
       p.witness,  -- The siglum.
       p.ref,  -- The folio and the number of the line.
       l.line_id,  -- The line's id in its file.
       l.region_id,  -- The id of its region or block.
       l.polygon,  -- Its outline, as points such as 10,20 90,20 90,40 from the top left corner.
       l.baseline,  -- The line that its letters stand on or hang from, as points.
       l.confidence,
           -- How sure the recognition was of the line, or on average of its words, usually from 0
           -- to 1.
       l.image,  -- The name of the image's file.
       l.image_url,  -- The image's address on the web, if the file gives one.
       l.image_width,  -- The width of the page.
       l.image_height,  -- The height of the page.
       l.unit,  -- What coordinates and sizes count: pixel, or in ALTO also mm10 or inch1200.
       l.passage_id  -- As in passages.
FROM store.line_layout l
JOIN store.place p ON p.id = l.passage_id;
