import pytest

from girsa.errors import InputError
from girsa.readers import editors_notes
from girsa.text.conventions import convention
from girsa.text.markup import parse


@pytest.fixture
def geniza(write, balanced, lines):
    """Gives the references and texts of a file, and the reasons in its report."""

    def geniza(*typed):
        (document,), notes = balanced(write("a.txt", "\n".join(typed)), convention="geniza")
        return [line for line in lines(document) if line[1]], {note.reason for note in notes}

    return geniza


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("וצל (!) כתאבך( !) אלי {!} מצר[sic]", "וצל כתאבך אלי מצר"),
        ("וצל( ?) פי? מצר )?(", "ו֯צ֯ל֯ פ֯י֯ מ֯צ֯ר֯"),
        ("وصل(؟) الى مصر", "و֯ص֯ل֯ الى مصر"),
        ('וצל (=וצלת) כתב [=כתאב] אלי (צ"ל: עלי) מצר (Cairo)', "וצל כתב אלי מצר"),
        ("וצל אלכתאב(אלחסאב?) אליך (מנה ?)", "וצל אלכתאב אליך"),
        ("(ו)וצל אלכת(א)ב", "<ו>וצל אלכת<א>ב"),
        ("וצל אלכת(אב אל)יך", "וצל אלכת[אב] [אל]יך"),
        ("וצל אלכת(אב אליך", "וצל אלכת[אב] [אליך]"),
        ("( ) וצל (אלכתאב) אל( )", "[...] וצל [אלכתאב] אל[...]"),
        ("וצל) אלכתאב", "וצל אלכתאב"),
        ("וצל <<אליום>> כת<א>בך דינ> ורבע <", "וצל ^אליום^ כת<א>בך דינ ורבע"),
        ("וצל כת&gt;א&lt;בך&nbsp;אליום", "וצל כת<א>בך אליום"),
        (r"ו/צ/ל //אליום\\ כת/א\בך / אלי", "ו^צ^ל ^אליום^ כת^א^בך אלי"),
        ("בן חסון/חסאן אלצי|רפי", "בן ח֯ס֯ו֯ן֯ אלצירפי"),
        ("וצ[ל | כתאבך | אל]יום", "וצ[ל] כתאבך [אל]יום"),
        ("וצל כתאבך אלי מ]צ[ר", "[וצל] [כתאבך] [אלי] [מצר]"),
        ("וצל כ . אבך מ . . . ן אל. . ….", "וצל כ◦אבך מ[...]ן אל◦◦ [...]"),
        (". . . ]תאבך אל[ . . .", "[...]תאבך אל[...]"),
        ("וצל [torn] אלי [vacat] מצר upside down", "וצל [...] אלי מצר"),
        ("ד\u0307כר אלג'מאעה", "ד\u0307כר אלג'מאעה"),
        ("כתאבךִ אלִי", "כתאבך֯ אל֯י"),
        ("(1) וצל (2) כתאבך3 שוליים: אליום", "וצל כתאבך אליום"),
    ],
)
def test_what_editors_type_is_read_as_they_mean_it(geniza, typed, shown):
    assert geniza(typed)[0] == [("1", shown)]


def test_typed_text_has_the_same_variants():
    words = parse("אמ(ר) //לי\\\\", convention("geniza"))
    assert [word.ink() for word in words] == ["אמ", "לי"]


def test_labels_in_either_language_divide_the_text(geniza):
    lines, _ = geniza("Recto", "וצל כתאבך", "[שוליים]", "ושלום", 'ע"ב', "אלי מצר")
    assert lines == [("Recto, 1", "וצל כתאבך"), ("[שוליים], 2", "ושלום"), ('ע"ב, 3', "אלי מצר")]


def test_a_list_of_books_has_no_titles(geniza):
    assert geniza("ספר שמות", "מסכת שבת")[0] == [("1", "ספר שמות"), ("2", "מסכת שבת")]


def test_labels_alone_are_no_latin_witness(geniza):
    with pytest.raises(InputError, match="holds no text"):
        geniza("Recto", "Too faded to read")


def test_lines_without_a_number_follow_those_with_one(geniza):
    lines, _ = geniza("7. וצל", "8. כתאבך", "אלי מצר", "10. ושלום")
    assert [ref for ref, _ in lines] == ["7", "8", "9", "10"]


@pytest.mark.parametrize(
    "notes",
    [
        ["הערות", "אלקנטאר: מידת משקל", "Verso", "שם של עיר קטנה."],
        ["", "המכתב נשלח בקיץ, כמו בשורה 4", "", "ישעיה א, ב."],
        ["", "אבו סעד, הוא אחי הכותב."],
    ],
)
def test_notes_in_modern_hebrew_are_not_ink(geniza, notes):
    text = ["וצל כתאבך", "ופהמת מא פיה", *["ושלום"] * 8]
    lines, reasons = geniza(*text, *notes)
    assert [shown for _, shown in lines] == text
    assert editors_notes.HEBREW_NOTES in reasons


def test_text_goes_on_after_the_notes_on_one_side(geniza):
    lines, _ = geniza("וצל", "Notes", "שם של עיר.", "Verso", "אלי מצר", "אן שא אללה")
    assert [shown for _, shown in lines] == ["וצל", "אלי מצר", "אן שא אללה"]


@pytest.mark.parametrize(
    ("typed", "middle"),
    [
        (["וצל כת[אבך", "אלי מצר", "וש]לום"], "אלי מצר"),
        (["וצל [כתאבך", "אלי מצר", "ושלום] רב"], "[אלי] [מצר]"),
    ],
)
def test_a_line_between_two_tears_is_ink_and_one_within_a_restoration_is_not(geniza, typed, middle):
    assert geniza(*typed)[0][1] == ("2", middle)
