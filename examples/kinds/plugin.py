"""Two metrics of one's own, for `--plugin`."""

import sharedtask


@sharedtask.item_metric(title="first word", bounds=(0, 1), kinds=["text"])
def first_word(references, answer):
    return any(answer.split()[:1] == text.split()[:1] for text in references)


def lengths(references, answer):
    return len(answer), len(references[0])


length_gap = sharedtask.summed_metric(lengths, lambda sums: abs(sums[0] / sums[1] - 1), lower_is_better=True)
