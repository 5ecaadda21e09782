from girsa.corpus.index.tokens import open_index


def test_a_token_leads_to_its_place_and_back_past_deleted_words(girsa, add):
    add("A", "1:1\tשמע {{נא}} ישראל\n1:2\t{{כל}} {{זה}} ואהבת")
    index = open_index(girsa.database)
    tokens = range(*index.range_of("W", "A"))
    places = [index.place(token) for token in tokens]
    assert index.text(tokens.start, tokens.stop) == "שמע ישראל ואהבת"
    assert [(place.ref, place.position) for place in places] == [("1:1", 1), ("1:1", 3), ("1:2", 3)]
    assert [index.token_at(place) for place in places] == list(tokens)


def test_a_second_witness_of_a_passage_makes_its_words_no_commoner(girsa, add):
    add("A", "1:1\tשמע ישראל")
    add("B", "1:1\tשמע ישראל\n1:2\tישראל")
    index = open_index(girsa.database)
    assert index.skeleton_counts[index.skeleton("שמע")] == 1
    assert index.skeleton_counts[index.skeleton("ישראל")] == 2
    assert len(index.passages_of("W", "1:1")) == 2
