from girsa.corpus.texts import Place
from girsa_analyzers.lost.candidates import ScoredSegment, lost_candidates, smoothed


def segment(paragraph, position, tale, in_parallels=0):
    """One of 50 words, with this probability of being a tale."""
    place = Place("W", "A", str(paragraph), position, passage_id=paragraph, revision=1)
    probabilities = {"law": 1 - tale, "tale": tale}
    return ScoredSegment(place, probabilities, own_words=50, in_parallels=in_parallels)


def test_a_doubtful_segment_follows_the_neighbours_in_its_own_paragraph_alone():
    segments = [segment(1, 1, tale=0.99), segment(1, 51, tale=0.5), segment(2, 1, tale=0.5)]
    _, beside_a_tale, alone = smoothed(segments, "tale")
    assert beside_a_tale > 0.9
    assert alone == 0.5


def test_a_candidate_ends_at_a_segment_with_a_source_and_at_the_end_of_its_paragraph():
    segments = [
        segment(1, 1, tale=0.9),
        segment(1, 51, tale=0.9),
        segment(1, 101, tale=0.9, in_parallels=11),
        segment(1, 151, tale=0.9, in_parallels=10),
        segment(2, 1, tale=0.9),
    ]
    candidates = lost_candidates(segments, "tale", least_probability=0.8)
    assert [candidate.segments for candidate in candidates] == [
        segments[0:2],
        segments[3:4],
        segments[4:5],
    ]
