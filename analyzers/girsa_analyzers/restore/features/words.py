"""The features of a candidate word: every number that the network for words reads.

To add one, declare it here, compute it in the module that is named above its group, and refit.
docs/restore-training.md goes through an example.

A "score" is that of an alignment, in nats. Scores and counts are given as log(1 + x), so that
all the features are of a similar size. A feature is 0 unless it is set. Unless its line speaks of
spelling, it is the same for all the spellings of a word.
"""

from girsa_analyzers.networks.features import Feature, FeatureSet
from girsa_analyzers.restore.evidence.language_model import VOTE_KINDS

REFIT = "`girsa train restore`, or `girsa train restore --shipped` for Girsa's own weights"

TALLIES = ("count", "share")
"""Of each kind of vote, the candidate's number of votes and its share of their weight."""

OF_THE_CANDIDATE = (
    # Computed in from_language.py.
    Feature("frequency", "The log of the word's share of the corpus."),
    Feature("spelling_frequency", "The log of this spelling's share of the word's occurrences."),
    Feature("topicality", "How much likelier the word is in the regions most like this text."),
    # Computed in from_parallels.py.
    Feature("parallel_score", "The score of the best parallel that has the word."),
    Feature("parallel_vote", "The log of the word's share of a vote of the parallels, by score."),
    Feature("witness_score", "The word's best score in another witness of the same work."),
    Feature("verse_score", "Its best score in the Bible, if that is another work."),
    Feature("other_work_score", "Its best score anywhere else."),
    Feature("weaker_side", "The score of the worse side of its best parallel."),
    Feature("parallel_count", "How many parallels have the word."),
    Feature("parallel_deficit", "How far its best parallel is behind the best of all."),
    Feature("spelling_deficit", "How far this spelling's best parallel is behind the word's."),
    Feature("spelling_vote", "This spelling's share of the word's vote."),
    Feature("parallel_has_word_before", "Whether its best parallel has the same word before it."),
    Feature("parallel_has_word_after", "Whether its best parallel has the same word after it."),
    Feature("affinity_vote", "As parallel_vote, with more weight for regions like this text."),
    Feature("in_same_reference", "Whether a passage with the lacuna's reference has the word."),
    Feature("same_reference_deficit", "How far it is there behind the best parallel of all."),
    Feature("spelling_has_parallel", "Whether a parallel that matches at all has this spelling."),
    # Computed in from_context.py.
    Feature("context_count", "How often the context has the word."),
    Feature("echo", "How well the neighbours of its best occurrence there repeat the lacuna's."),
    Feature("nearness", "Its occurrences in the context, each counting more if it is near."),
    Feature("echo_sum", "The sum of the squared echoes of those occurrences."),
    Feature("repeats_neighbour", "Whether a word next to the lacuna is the same word."),
    Feature("repeats_second_neighbour", "Whether a word two places away is."),
    Feature("core_nearness", "As nearness, for other words that have the same rough root."),
    Feature("core_echo", "As echo, for those words."),
    # Computed in from_letters.py. "The rival" is the word that the best parallel of all has.
    Feature("length", "The number of letters in this spelling."),
    Feature("has_core_of_rival", "Whether it has the rival's rough root."),
    Feature("one_edit_from_rival", "Whether it differs from the rival by at most one letter."),
    Feature("start_shared_with_rival", "The share of its letters that begin the rival too."),
    Feature("end_shared_with_rival", "The share of its letters that end the rival too."),
    Feature("starts_with_vav", "Whether its first letter is vav."),
    Feature("starts_like_word_before", "Whether it has the first letter of the word before."),
    Feature("ends_like_word_before", "How many last letters, up to two, it shares with that word."),
    Feature("starts_like_word_after", "Whether it has the first letter of the word after."),
    Feature("ends_like_word_after", "How many last letters, up to two, it shares with that word."),
    Feature("abbreviation_fit", "If it is abbreviated, how much this scribe uses acronyms."),
    # Computed in from_context.py.
    Feature("same_spelling_in_context", "How often the context has this spelling."),
    Feature("other_spelling_in_context", "How often it has the word in another spelling."),
    # Computed in from_letters.py.
    Feature("vav_fit", "Positive if this spelling and the scribe lean the same way in vavs."),
    Feature("vavs_beyond_parallel", "How many more medial vavs it has than its best parallel."),
    Feature("vavs_beyond_parallel_fit", "That, times how many more the scribe has than the rival."),
    Feature("yod_fit", "As vav_fit, for yods."),
    Feature("yods_beyond_parallel", "As vavs_beyond_parallel, for yods."),
    Feature("yods_beyond_parallel_fit", "As vavs_beyond_parallel_fit, for yods."),
    Feature("plural_ending", "1 if it ends in ין, and -1 if it ends in ים."),
    Feature("plural_ending_fit", "Positive if that is the ending that the scribe prefers."),
    # Computed in from_language.py.
    Feature("language_score", "All the votes of the language model as one log probability."),
    Feature("count_after_previous", "How often the corpus has the word after the word before."),
    Feature("count_before_next", "How often the corpus has it before the word after."),
    Feature("votes_word_before", "Votes of places that share the word before.", TALLIES),
    Feature("votes_word_after", "Votes of places that share the word after.", TALLIES),
    Feature("votes_pair_before", "Votes of places that share the two words before.", TALLIES),
    Feature("votes_pair_after", "Votes of places that share the two words after.", TALLIES),
    Feature("votes_both_neighbours", "Votes of places that share a word on each side.", TALLIES),
    Feature("votes_second_before", "Votes of places that share the second word before.", TALLIES),
    Feature("votes_second_after", "Votes of places that share the second word after.", TALLIES),
    Feature("votes_far_pair_before", "The same for the second and third words before.", TALLIES),
    Feature("votes_far_pair_after", "The same for the second and third words after.", TALLIES),
    Feature("votes_rare_words", "Votes of places near a rare word of the context.", TALLIES),
    Feature("votes_genre", "Votes of the regions that are most like this text.", TALLIES),
    # Computed in from_letters.py.
    Feature("kinship", "How readily a copyist makes this word of the rival, if that is strong."),
    # Set in measuring.py.
    Feature("is_other_word", "1 in the last row, which stands for every word not listed."),
)

OF_THE_LACUNA = (
    # These are set in the last row alone, and measuring.py copies them to all the others.
    # Computed in from_parallels.py.
    Feature("best_score", "The score of the best parallel of all."),
    Feature("parallel_vote_total", "About how many parallels are nearly as good as the best."),
    Feature("best_weaker_side", "The lesser of the best score on the left and on the right."),
    Feature("best_is_same_reference", "Whether the best parallel has the lacuna's reference."),
    Feature("sides_disagree", "How much better the two sides match apart than in any one place."),
    Feature("best_is_verse", "Whether the best parallel is in the Bible."),
    # Computed in measuring.py.
    Feature("top_parallel_vote", "The highest parallel_vote of any candidate."),
    Feature("top_parallel_score", "The highest parallel_score of any candidate."),
    Feature("top_frequency", "The highest frequency of any candidate."),
    Feature("top_echo", "The highest echo of any candidate."),
    Feature("top_language_score", "The highest language_score of any candidate."),
    # Computed in from_context.py.
    Feature("surviving_letters", "How many of the lacuna's own letters survive."),
    # Computed in from_language.py.
    Feature("corpus_size", "The log of the number of words in the corpus."),
    # Computed in from_parallels.py.
    Feature("best_completeness", "The best score against the weight of eight words on each side."),
    # Computed in from_context.py. A word is "telling" if a match with it is worth anything.
    Feature("distance_before", "The log of the distance to the nearest telling word before."),
    Feature("distance_after", "The same for the nearest telling word after."),
    Feature("weight_before", "What a match with the word before is worth, in nats."),
    Feature("weight_after", "What a match with the word after is worth, in nats."),
    # Computed in from_letters.py.
    Feature("scribe_school", "From 0 for ordinary spelling to about 1 for that of Qumran."),
    Feature("fullness_difference", "How far the scribe is from the rival's text in vavs and yods."),
    # Computed in from_context.py.
    Feature("telling_words", "How many telling words the context has."),
    # Computed in from_letters.py.
    Feature("overlap_with_rival", "The share of the context that the rival's text has too."),
    # Computed in from_language.py.
    Feature("known_pairs_near", "The share of word pairs within six words that the corpus has."),
    Feature("pair_frequency_near", "The mean log count of those pairs."),
    Feature("known_pairs_far", "As known_pairs_near, from there to thirty words away."),
    Feature("pair_frequency_far", "The mean log count of those pairs."),
    Feature("votes_cast", "How many votes of each kind the language model cast.", VOTE_KINDS),
)

WORD_FEATURES = FeatureSet(*OF_THE_CANDIDATE, *OF_THE_LACUNA, refit=REFIT)
