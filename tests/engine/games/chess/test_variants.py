"""Small positions, worked out from the rules, for what no oracle knows."""

import pytest

from referee.engine.files.errors import InputError
from tests.engine.games.chess.support import (
    VARIANTS,
    game,
    occupants,
    placed,
    refusal,
    state,
    targets,
    winner,
    words,
)


def test_there_are_28_variants():
    assert len(VARIANTS) == 28


class TestCylinder:
    def test_a_bishop_crosses_the_seam(self):
        played = placed("cylinder", "Ba3 Pb4 Pb2 Kd1 kc8")
        assert targets(played, "a3") == words("h4 g5 f6 e7 d8 h2 g1")

    def test_two_routes_are_one_move_and_no_piece_returns_home(self):
        played = placed("cylinder", "Ra4 Pa5 Pa3 Ke1 ke8")
        assert sorted(move for move in played.moves() if move.startswith("a4")) == [
            f"a4{file}4" for file in "bcdefgh"
        ]

    def test_a_check_by_two_routes_cannot_be_blocked(self):
        played = placed("cylinder", "Ke1 ra1 Nc3 ke8")
        assert {move[:2] for move in played.moves()} == {"e1"}

    def test_castling_does_not_cross_the_seam(self):
        played = placed("cylinder", "Ke1 Ra1 Nb1 ke8", "w Q")
        assert targets(played, "e1") == words("d1 f1 d2 e2 f2")

    def test_in_passing_across_the_seam(self):
        assert "a4" not in occupants(placed("cylinder", "Ke1 Pa2 ph4 ke8", moves="a2a4 h4a3"))


class TestGlinski:
    def test_the_pieces_from_the_centre(self):
        reach = {piece: targets(placed("glinski", f"{piece}f6 Kb1 kk1"), "f6") for piece in "NBRQ"}
        assert reach["N"] == words("e8 g8 h7 i5 i4 h3 g3 e3 d3 c4 c5 d7")
        assert reach["B"] == words("g7 h8 h5 k4 g4 h2 e4 d2 d5 b4 e7 d8")
        assert len(reach["R"]) == 30
        assert reach["Q"] == reach["B"] | reach["R"]

    def test_a_pawn_captures_on_the_cells_that_flank_its_step(self):
        played = placed("glinski", "Pf6 ne6 ng6 ng7 ne7 Kb1 kk1")
        assert targets(played, "f6") == words("f7 e6 g6")

    def test_a_pawn_that_captures_onto_a_start_cell_may_still_double_step(self):
        played = placed("glinski", "Pe4 nf5 Kb1 kl6", moves="e4f5 l6l5")
        assert targets(played, "f5") == words("f6 f7")

    def test_in_passing_and_promotion(self):
        played = placed("glinski", "Pf5 pe6 Pa5 Kb1 kl6", moves="f5f7")
        assert played.position().split()[3] == "f6"
        played.play("e6f6")
        assert "f7" not in occupants(played)
        assert targets(played, "a5") == words("a6q a6r a6b a6n")


class TestSternhalma:
    @pytest.mark.parametrize("players", [2, 3, 4, 6])
    def test_the_set_up(self, players):
        played = state("sternhalma", players=players)
        assert len(played.picture().cells) == 121
        assert len(played.picture().pieces) == 10 * players
        rows, seats = played.position().split()[0], []
        for name in played.picture().side_names:
            turn = state("sternhalma", f"{rows} {name[0]}", players=players)
            assert len(turn.moves()) == 14
            seats.append(turn.to_move())
        assert seats == list(range(players))

    def test_hops_go_over_any_colour_and_may_stop_anywhere(self):
        played = placed("sternhalma", "Mm9 mo9 Mr10 mk9 mi9")
        assert targets(played, "m9") == words("l10 n10 l8 n8 q9 s11")

    def test_all_ten_in_the_opposite_point_win(self):
        nine = "Mm17 Ml16 Mn16 Mk15 Mm15 Mo15 Mj14 Ml14 Mn14"
        assert winner(placed("sternhalma", f"{nine} Mq13 mm9", moves="q13s13")) is None
        assert winner(placed("sternhalma", f"{nine} Mq13 mm9", moves="q13p14")) == 0

    def test_a_seat_with_no_move_is_skipped(self):
        played = placed("sternhalma", "mm17 Ml16 Mn16 Mk15 Mo15 Mm9", moves="m9o9")
        assert (played.to_move(), winner(played)) == (0, None)

    def test_quiet_plies_do_not_draw(self):
        assert winner(placed("sternhalma", "Mm9 mm11", "w - - 500 300")) is None

    def test_the_wrong_number_of_players_names_the_option(self):
        with pytest.raises(InputError, match="add -o players=3"):
            game("sternhalma").check_seats(3)


class TestMarseillais:
    def test_one_move_and_then_two_each(self):
        played, seats = state("marseillais"), []
        for move in ["e2e4", "a7a6", "a6a5", "a2a3", "h2h3", "h7h6"]:
            seats.append(played.to_move())
            played.play(move)
        assert seats == [0, 1, 1, 0, 0, 1]

    def test_a_first_move_that_checks_ends_the_turn(self):
        played = placed("marseillais", "Ke1 Ra1 ke8", "w - - 0 5", "a1a8")
        assert played.position() == "R3k3/8/8/8/8/8/8/4K3 b - - 1 5 left=2"

    def test_in_passing_only_first_and_only_against_the_last_move(self):
        pieces, rest = "Ke1 Pa2 pb4 ke8", "w - - 0 5"
        assert "b4a3" in placed("marseillais", pieces, rest, "e1e2 a2a4").moves()
        assert "b4a3" not in placed("marseillais", pieces, rest, "a2a4 e1e2").moves()
        assert "b4a3" not in placed("marseillais", pieces, rest, "e1e2 a2a4 e8e7").moves()

    def test_no_second_move_is_stalemate(self):
        played = placed("marseillais", "Ka1 qb3 Ph4 ph6 kh8", "w - - 0 5", "h4h5")
        assert played.outcome().reason == "stalemate"


class TestDuck:
    def test_taking_the_king_wins_and_still_moves_the_duck(self):
        played = placed("duck", "Ke1 Re2 ke8 *a5")
        assert refusal(played, "e2e8").reason == "shared-piece"
        played.play("e2e8,e8a1")
        assert (winner(played), played.moves()) == (0, [])

    def test_a_player_with_no_move_wins(self):
        assert winner(placed("duck", "Ka8 Bb8 Pa7 Pb7 Pc7 *c8 kh1")) == 0


class TestHurdles:
    def test_only_a_king_hops_and_only_to_an_empty_square_behind_a_hurdle(self):
        played = placed("hurdles", "Kd3 *d4 *e4 *c4 nb5 Re3 *g3 kh6", "w")
        assert targets(played, "d3") == words("c2 d2 e2 d5 f5")
        assert targets(played, "e3") == words("f3 e2 e1")


class TestDoubles:
    def test_partners_alternate_and_share_a_side(self):
        rules, played, seats = game("doubles"), state("doubles"), []
        for move in ["f2f3", "e7e5", "g2g4", "d8h4"]:
            seats.append(state("doubles", played.position()).to_move())
            played.play(move)
        assert (seats, list(rules.sides(4)), winner(played)) == ([0, 1, 2, 3], [0, 1, 0, 1], 1)

    def test_clocks(self):
        assert game("doubles").default_time == "120s+0s"
        assert game("doubles", clock="classical").default_time == "3600s+30s"
        assert game("chess", clock="Blitz").default_time == "300s+1s"
        assert game("chess", clock="rapid").default_time == "600s+5s"
        assert game("chess").default_time is None


class TestFourplayer:
    KINGS = "sKh1 wKa7 nKg14 eKn8"

    def test_forward_follows_the_owner(self):
        played = state("fourplayer")
        for origin, ahead in [
            ("d2", "d3 d4"),
            ("b9", "c9 d9"),
            ("k13", "k12 k11"),
            ("m6", "l6 k6"),
        ]:
            assert targets(played, origin) == words(ahead)
            played.play(origin + ahead.split()[0])

    def test_promotion_on_the_eighth_rank_from_the_owner(self):
        played = placed("fourplayer", f"{self.KINGS} ePh5", "e")
        assert targets(played, "h5") == words("g5q g5r g5b g5n")

    def test_seats_go_out_with_their_pieces_and_rank_by_how_long_they_lasted(self):
        played = placed("fourplayer", f"{self.KINGS} sQg7 wRd4", "s", "g7a7")
        assert (played.to_move(), played.is_out(1)) == (2, True)
        assert "d4" not in occupants(played)
        played = state("fourplayer", played.position(), "g14h14 n8n7 a7n7 h14h13 n7h13")
        assert played.outcome().places == ((0,), (2,), (3,), (1,))

    def test_a_seat_with_no_move_is_out(self):
        boxed = "wKn4 wPn5 wPm5 wPm4"
        played = placed("fourplayer", f"sKh1 nKg14 eKn8 {boxed}", "s", "h1h2")
        assert (played.to_move(), played.is_out(1)) == (2, True)

    def test_a_removed_seat_leaves_the_board(self):
        played = state("fourplayer")
        played.remove(0)
        assert (played.to_move(), len(occupants(played))) == (1, 48)
        played.remove(2)
        played.play("b9c9")
        assert played.to_move() == 3


class TestCheckers:
    def test_capturing_is_compulsory_and_any_chain_may_be_chosen(self):
        played = placed("checkers", "Mc3 Mg1 mb4 md4 mf6")
        assert set(played.moves()) == {"c3a5", "c3e5,e5g7"}
        played.play("c3e5,e5g7")
        assert set(occupants(played)) == words("g7 g1 b4")

    def test_men_jump_forward_only_and_kings_both_ways(self):
        assert set(placed("checkers", "Me5 md4").moves()) == {"e5d6", "e5f6"}
        assert placed("checkers", "Ke5 md4").moves() == ["e5c3"]

    def test_crowning_ends_the_move(self):
        assert placed("checkers", "Mb6 mc7 me7").moves() == ["b6d8k"]

    def test_a_king_may_jump_in_a_circle(self):
        played = placed("checkers", "Ke1 md2 md4 mf4 mf2", moves="e1c3,c3e5,e5g3,g3e1")
        assert (occupants(played), winner(played)) == ({"e1": "king"}, 0)

    def test_no_move_loses(self):
        assert winner(placed("checkers", "Ma1 mb2 mc3")) == 1


class TestHasami:
    def test_every_enclosed_line_falls(self):
        played = placed("hasami", "Me1 Mb5 mc5 md5 me6 Me7 mf5 ma9 mb9", moves="e1e5")
        assert set(occupants(played)) == words("e5 b5 e7 f5 a9 b9")

    def test_moving_in_between_is_safe(self):
        assert "e5" in occupants(placed("hasami", "Me1 Ma1 md5 mf5", moves="e1e5"))

    def test_one_man_left_loses(self):
        assert winner(placed("hasami", "Me1 Mc5 md5 ma9", moves="e1e5")) == 0

    def test_no_move_loses(self):
        assert winner(placed("hasami", "Ma1 Mb1 ma2 mb2 mc1")) == 1


class TestRifle:
    def test_the_capturer_stays(self):
        played = state("rifle", moves="e2e4 d7d5 e4d5")
        assert (occupants(played)["e4"], "d5" in occupants(played)) == ("pawn", False)

    def test_a_pinned_piece_may_shoot_and_a_king_may_shoot_a_guarded_piece(self):
        assert "e2c3" in placed("rifle", "Ke1 Ne2 re8 pc3 ka8").moves()
        assert "e1d2" in placed("rifle", "Ke1 qd2 rd8 ka8").moves()

    def test_a_shot_may_not_open_a_line_to_the_king(self):
        assert "c3e4" not in placed("rifle", "Ke1 Nc3 pe4 re8 ka8").moves()

    def test_a_shot_neither_promotes_nor_costs_the_right_to_castle(self):
        assert targets(placed("rifle", "Ke1 Pa7 na8 nb8 kh8"), "a7") == {"b8"}
        assert placed("rifle", "Ke1 Rh1 ph5 ka8", "w K", "h1h5").position().split()[2] == "K"

    def test_there_is_no_in_passing(self):
        assert "b4a3" not in placed("rifle", "Ke1 Pa2 pb4 ke8", moves="a2a4").moves()


class TestMenagerie:
    def test_the_knight_needs_both_legs(self):
        played = placed("menagerie", "Nd4 Pd5 pe4 pb5 Kh1 kh8")
        assert targets(played, "d4") == words("b5 b3 c2 e2")

    def test_the_bishop_takes_either_leg_or_both(self):
        assert targets(placed("menagerie", "Ba1 Kh1 kh8"), "a1") == words(
            "b2 a2 a3 b1 c1 b3 b4 c2 d2"
        )
        assert targets(placed("menagerie", "Ba1 pb2 Kh1 kh8"), "a1") == words("b2 a2 a3 b1 c1")

    def test_a_rook_takes_neither_rooks_nor_pawns(self):
        played = placed("menagerie", "Rd4 rd5 pc4 ne4 Pd3 Kh1 kh8")
        assert targets(played, "d4") == {"e4"}

    def test_a_queen_that_captures_becomes_a_rook(self):
        played = placed("menagerie", "Qd1 pd7 Kh1 kh8")
        assert {"d6", "d7r"} <= targets(played, "d1")
        assert refusal(played, "d1d7").reason == "mutation-missing"
        played.play("d1d7r")
        assert occupants(played)["d7"] == "rook"

    def test_a_pawn_steps_sideways_past_its_fourth_rank(self):
        pieces = "Pb4 Pe5 pg4 Kh1 kh8"
        assert targets(placed("menagerie", pieces), "b4") == {"b5"}
        assert targets(placed("menagerie", pieces), "e5") == words("e6 d5 f5")
        assert targets(placed("menagerie", pieces, "b"), "g4") == words("g3 f4 h4")


class TestKnightrelay:
    def test_knights_neither_take_nor_check_nor_are_taken(self):
        played = placed("knightrelay", "Ke1 nf3 Rf1 Nb1 pa3 ke8")
        assert {"f1f3", "b1a3"}.isdisjoint(played.moves())
        assert "f1g1" in played.moves()

    def test_a_guarded_piece_moves_and_checks_as_a_knight(self):
        played = placed("knightrelay", "Ka1 Nb3 Bd4 pe6 kg7 pf6")
        assert words("e6 f5 c6 b5 c2 e2 f3") <= targets(played, "d4")
        assert "a7a6" not in placed("knightrelay", "Ka1 Nd4 Bf5 kg7 pa7", "b").moves()

    def test_a_king_borrows_nothing_and_a_pawn_keeps_off_the_edge_ranks(self):
        played = placed("knightrelay", "Kb1 Nc3 Pe2 kh8")
        assert targets(played, "b1") == words("a1 a2 b2 c2 c1")
        assert targets(played, "e2") == words("e3 e4 d4 f4 g3")


class TestMadrasi:
    def test_a_paralysed_piece_does_not_move_or_check_but_still_paralyses(self):
        played = placed("madrasi", "Ke1 Ra8 re8 kh7 Ph2")
        assert targets(played, "a8") == set()
        assert "h2h3" in played.moves()
        assert targets(placed("madrasi", "Ke1 Ra8 re8 kh7", "b"), "e8") == set()

    def test_a_check_is_answered_by_paralysing(self):
        assert targets(placed("madrasi", "Ke1 Ra1 re8 kh7"), "a1") == {"a8"}

    def test_lifting_the_paralysis_may_be_self_check(self):
        assert "c7c8q" not in placed("madrasi", "Ke1 Ra8 re8 Pc7 kh7").moves()

    def test_in_passing_does_not_paralyse(self):
        played = placed("madrasi", "Ke1 Pa2 pb4 ke8", moves="a2a4")
        assert targets(played, "b4") == words("b3 a3")

    def test_a_paralysed_rook_may_castle(self):
        assert "e1g1" in placed("madrasi", "Ke1 Rh1 rh8 ka7", "w K").moves()


@pytest.mark.parametrize("variant", ["kinglet", "extinction"])
def test_promoting_the_last_pawn_loses_whatever_it_takes(variant):
    others = "Ke1 Qd1 Ra1 Bc1 Nb1 ke8 qd8 ra8 bc8 ng8 ph7"
    assert winner(placed(variant, f"{others} Pb7", moves="b7a8k")) == 1


def test_a_race_gives_black_one_last_move():
    assert winner(placed("racingkings", "Kh7 ka6", moves="h7h8")) == 0
    assert winner(placed("racingkings", "Kh7 ka7", moves="h7h8")) is None
    assert winner(placed("racingkings", "Kh7 ka7", moves="h7h8 a7a8")) == "draw"
    assert winner(placed("racingkings", "Kh7 ka7", moves="h7h8 a7a6")) == 0


class TestDraws:
    def test_the_third_occurrence(self):
        dance = "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"
        assert winner(state("chess", moves=dance)) is None
        played = state("chess", moves=f"{dance} f6g8")
        assert "repetition" in played.outcome().reason
        assert len(played.moves()) == played.perft(1) == 20

    def test_a_position_with_other_rights_is_another_position(self):
        dance = "e1e2 e8e7 e2e1 e7e8 "
        assert winner(placed("chess", "Ke1 Rh1 ke8", "w K", dance * 2)) is None

    def test_mate_comes_before_the_hundredth_quiet_ply(self):
        pieces, rest = "Kg6 Ra1 kg8", "w - - 99 80"
        assert winner(placed("chess", pieces, rest, "a1a8")) == 0
        assert "100 plies" in placed("chess", pieces, rest, "a1a7").outcome().reason

    def test_the_limit_of_plies(self):
        assert winner(state("chess", moves="e2e4", **{"max-plies": 2})) is None
        assert winner(state("chess", moves="e2e4 e7e5", **{"max-plies": 2})) == "draw"

    @pytest.mark.parametrize(
        ("variant", "pieces", "result"),
        [
            ("chess", "Nb1", "draw"),
            ("chess960", "Bc1 bf8", "draw"),
            ("doubles", "", "draw"),
            ("chess", "Bc1 bc8", None),
            ("chess", "Nb1 nb8", None),
            ("cylinder", "", None),
            ("extends: chess", "", None),
        ],
    )
    def test_dead_material(self, variant, pieces, result):
        assert winner(placed(variant, f"Ke1 ke8 {pieces}")) == result


def test_a_race_ends_with_who_reached_which_square():
    played = placed("kingofthehill", "Ke3 ke8", "w", "e3d4")
    assert played.outcome().reason == "White's king reached the goal at d4"
