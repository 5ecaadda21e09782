"""References from milestones, and what stands beside the text or is not understood."""

import pytest


@pytest.fixture
def passages(write, balanced, lines):
    def passages(body, header=""):
        markup = f"<TEI><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"
        (document,), notes = balanced(write("a.xml", markup))
        passages.reasons = " | ".join(note.reason for note in notes)
        return lines(document)

    return passages


def milestone(unit, label):
    return f'<milestone unit="{unit}" n="{label}"/>'


ONE = milestone("verse", 1)
TWO = milestone("verse", 2)


@pytest.mark.parametrize(
    ("body", "refs"),
    [
        (f"{milestone('chapter', 4)}{ONE}<w>אור</w><w>גדול</w>{TWO}<w>ים</w>", ["4:1", "4:2"]),
        (f'<div n="4"><p n="9">{ONE}אור</p><p n="10">גדול {TWO}ים</p></div>', ["4:1", "4:2"]),
        (f'<ab n="Gen 4"><hi>{ONE}אור גדול {TWO}ים</hi></ab>', ["Gen 4:1", "Gen 4:2"]),
        (
            f"{milestone('book', '1Sam')}{milestone('chapter', 4)}<p>{ONE}אור גדול"
            f"{milestone('chapter', 5)}{ONE}ים</p>",
            ["1Sam 4:1", "1Sam 5:1"],
        ),
        (f'{milestone("chapter", 4)}<p n="1">אור גדול</p><p n="2">ים</p>', ["4:1", "4:2"]),
        (
            '<div n="urn:cts:x"><div n="4"><div n="1"><p>אור גדול</p></div>'
            '<div n="4.2"><p>ים</p></div></div></div>',
            ["4:1", "4.2"],
        ),
    ],
)
def test_milestones_and_divisions_give_references(passages, body, refs):
    assert passages(body) == list(zip(refs, ["אור גדול", "ים"], strict=True))


def test_a_manuscripts_own_numbering_does_not_divide_a_passage_that_has_an_id(passages):
    assert passages(f'<ab xml:id="K.4.1">{ONE}אור {TWO}ים</ab>') == [("4:1", "אור ים")]


def test_words_outside_any_passage_are_kept_and_reported(passages):
    assert passages('<ab n="3">אור</ab> ים') == [("3", "אור"), ("3", "ים")]
    assert "no reference of their own" in passages.reasons


def test_paratext_is_left_out_and_reported(passages):
    body = '<ab type="Paratext"><l>פרק ראשון</l></ab><ab type="Main"><l>אור</l><l>ים</l></ab>'
    assert passages(body) == [("1", "אור ים")]
    assert "paratext" in passages.reasons


@pytest.mark.parametrize(
    ("markup", "text", "named"),
    [
        ("<left>אור</left><right>גדול</right>", "אור גדול", "<right>"),
        ("אור<br/>גדול", "אור גדול", "<br>"),
        ("<initial>א</initial>ור גדול", "אור גדול", "<initial>"),
        ("<w><full>קוֹל</full><bare>קול</bare></w>", "קוֹל", "<bare>"),
        ("<list><item>אור</item><item>גדול</item></list>", "אור גדול", ""),
        ("אור [גד]ול [...] ים", "אור [גד]ול [...] ים", "square brackets"),
        ("אור [גדול<pc>.</pc> ים [רחב: מאד", "אור [גדול] ים [רחב] מאד", "square brackets"),
        ("אור [גדול<pc>.</pc> ים] רחב", "אור [גדול] [ים] רחב", "square brackets"),
        ('<w>א<g ref="#vav"/>ר</w> c<g>æ</g>lum <g>cross</g>', "אור cælum", ""),
    ],
)
def test_other_markup_neither_glues_nor_cuts_words(passages, markup, text, named):
    header = '<charDecl><glyph xml:id="vav"><mapping>ו</mapping></glyph></charDecl>'
    assert passages(f"<p>{markup}</p>", header) == [("1", text)]
    assert named in passages.reasons


def test_a_typed_bracket_may_close_in_the_next_passage(passages):
    body = "<p>אור [גדול. מאד</p><p>ים] רחב</p><p>שם</p>"
    assert passages(body) == [("1", "אור [גדול] [מאד]"), ("2", "[ים] רחב"), ("3", "שם")]


def test_the_hand_of_a_substitution_is_that_of_its_parts(read):
    body = '<ab><subst hand="#h2"><del>ים</del><add>יום</add></subst></ab>'
    (word,) = read("a.xml", f"<TEI><text><body>{body}</body></text></TEI>").passages[0].words
    assert (word.ink(), word.ink("corrected"), word.hand) == ("ים", "יום", "h2")
