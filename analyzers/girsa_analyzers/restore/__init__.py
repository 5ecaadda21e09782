"""`restore`: ranked candidates for a lost or partly lost word.

Each folder imports only those above it:

    damage/       a lacuna as ink, what its ink allows, and damage made on purpose
    spelling/     scribes' habits, related words, and words made from letters
    evidence/     what the corpus says: parallels, a language model, echoes in the context
    features/     that evidence as named numbers for each candidate
    candidates/   which words and phrases are considered
    ranking/      their probabilities, and the evidence that is cited for them
    restorer.py   a batch of lacunae, each as a word, a phrase or one of a run
    evaluation/   accuracy on a hidden witness
    training/     fitting the networks that rank them, which ship in weights/
"""
