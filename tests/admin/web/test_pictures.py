"""Walls, tiles and text, in real Chromium."""

from referee.admin.match.log_xml import write_log
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.single import write_replay
from tests.pages import chromium, without_errors
from tests.players import local_match


def test_walls_tiles_and_text_are_drawn(tmp_path):
    def last_picture(name, seats):
        match, _ = local_match(name, [{}] * seats)
        log = tmp_path / f"{name[-4:]}.xml"
        log.write_bytes(write_log(match.run()))
        page.goto(write_replay(log, PageOptions()).as_uri() + "#turn=9999")
        page.wait_for_selector("#over h2")
        return match.state.picture()

    with chromium() as page, without_errors(page):
        walls = [piece for piece in last_picture("tron", 2).pieces if piece.name == "wall"]
        assert page.locator(".board .wall").count() == len(walls) > 0
        page.keyboard.press("r")  # A board whose moves are directions stays upright.
        top, below = (page.locator(f"[data-cell={name}]").bounding_box() for name in ("a1", "a2"))
        assert top["y"] < below["y"]

        tiles = [piece.glyph for piece in last_picture("2048", 1).pieces]
        assert page.locator(".tile + text").all_text_contents() == tiles
        assert page.locator(".tile-3").count() == tiles.count("8") > 0

        text = last_picture("openspiel/tic_tac_toe", 2).text
        assert page.locator("#stage pre").text_content() == text
