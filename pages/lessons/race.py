"""Naive Bayes against other models, and when to choose it."""

import streamlit as st

from nbcore.evaluation.rivals import KNN, LOGISTIC
from nbcore.lessons import churn, pictures, race, race_pictures
from nbcore.lessons.race import BAYES
from nbcore.wording import number
from pages.ui import controls, course, show

PARTS = {
    "race": course.Part(
        "The race",
        "Which of MercaFresh's synthetic customers will leave? Naive Bayes counts its rows once. "
        "Logistic regression adjusts its weights step by step, and a tree searches for splits. "
        "All are tested on the same unseen customers.",
    ),
    "generative": course.Part(
        "Generative",
        "Naive Bayes is generative: it describes what each class looks like, and the border "
        "follows from that. Logistic regression is discriminative: it learns only the border.",
    ),
    "rows": course.Part(
        "Few rows",
        "A strong assumption leaves little to learn, so Naive Bayes is near its best early. A "
        "freer model needs more rows, and can then go further. With very few rows, luck counts too.",
    ),
    "batches": course.Part(
        "Batches",
        f"Customers arrive {churn.BATCH_ROWS} at a time. Each batch is added to the counts, means "
        "and variances, and then forgotten. Watch the bells settle on the shape of all customers.",
    ),
    "size": course.Part(
        "Size",
        "Nearest neighbours (KNN) keeps every row, and searches them for each answer. Naive Bayes "
        "keeps two small tables: the priors, and what each class looks like.",
    ),
    "choose": course.Part(
        "When to choose it",
        "It is quick to try and easy to explain. Compare it with its rivals on your own data.",
    ),
}
ADVICE = {
    "Choose Naive Bayes when": (
        "Rows are few, or columns are many, as with words.",
        "The model must train at once, or learn as data arrives.",
        "Each answer must be explained, factor by factor.",
        "You need a ranking, or a baseline to beat.",
    ),
    "Choose another model when": (
        "Columns matter in combination: try a tree.",
        "Many columns repeat each other: try logistic regression.",
        "The probabilities must be right: calibrate them, as Auto does.",
        "Rows are plentiful, and the last point of accuracy pays.",
    ),
}


def training_rows() -> int:
    with knobs:
        sizes = results.auc.index.tolist()
        usual = sizes[1] if part == "rows" else sizes[-1]
        spelled = "{:,}".format
        return controls.steps("Rows to learn from", f"{part}_n", sizes, usual, format_func=spelled)


part = course.begin(PARTS)
results = course.shared(race.run)()
if part == "choose":
    with course.stage(0.5) as sides:
        for side, (heading, reasons) in zip(sides, ADVICE.items(), strict=True):
            with side, st.container(border=True):
                show.verdict(heading)
                st.markdown("\n".join(f"- {show.safe(reason)}" for reason in reasons))
else:
    with course.stage() as (knobs, picture):
        if part == "race":
            n_rows = training_rows()
            times = results.fit_ms.loc[n_rows].drop(KNN)
            auc = results.auc.loc[n_rows].drop(KNN)
            with knobs:
                show.note(
                    f"Timed on the computer that serves this page, as the best of {race.TRIES} "
                    "tries. The rivals' times include filling blanks, scaling and encoding."
                )
            with picture:
                show.verdict(
                    f"{times.idxmin()} trains first, {number(times.max() / times.min(), 2)} times "
                    f"as fast as the last. {auc.idxmax()} ranks best."
                )
                chart = race_pictures.models(times, "{:.1f} ms", "Time to train")
                show.chart(chart, alt="Each model's time to train")
                chart = race_pictures.models(auc, "{:.3f}", "Ranking quality (ROC AUC)")
                show.chart(chart, alt="Each model's ranking quality")
        elif part == "generative":
            with knobs:
                generative = (
                    controls.segments("Model", "model", (BAYES, LOGISTIC), wrap=True) == BAYES
                )
            with picture:
                show.verdict(
                    "The rings show where each class lives. The border is where the winner changes."
                    if generative
                    else "It draws one straight border, and knows nothing of what a class is like."
                )
                chart = race_pictures.border(course.shared(churn.plane)(), generative)
                show.chart(chart, alt="Customers, and the model's border between them")
        elif part == "rows":
            n_rows = training_rows()
            auc = results.auc.loc[n_rows]
            with picture:
                show.verdict(
                    f"With {n_rows:,} rows, {auc.idxmax()} leads at {auc.max():.3f}. "
                    f"{auc.nlargest(2).index[1]} is next, at {auc.nlargest(2).iloc[1]:.3f}."
                )
                show.chart(
                    race_pictures.learning_curves(results.auc, n_rows), alt="Learning curves"
                )
        elif part == "batches":
            with knobs:
                n_batches = controls.slider("Batches so far", "batches", 1, churn.N_BATCHES, 1)
            batch = course.shared(churn.batches)()[n_batches - 1]
            gap = "the same" if batch.gap < 1e-9 else f"within {number(batch.gap, 1)}"
            with picture:
                show.verdict(
                    f"After {n_batches * churn.BATCH_ROWS:,} customers, its probabilities are "
                    f"{gap} as if it had trained on them in one go."
                )
                show.chart(pictures.bells(batch.drawn), alt="The bells learned so far")
        else:
            kept = results.numbers_kept.loc[training_rows()]
            with picture:
                show.verdict(f"{BAYES} keeps {kept[BAYES]:,} numbers. KNN keeps {kept[KNN]:,}.")
                show.chart(
                    race_pictures.models(kept, "{:,}", "Numbers kept"), alt="Each model's size"
                )

final = results.auc.iloc[-1]
course.guess_choice(
    f"With {results.auc.index[-1]:,} customers to learn from, which model ranks new ones best?",
    final.index.tolist(),
    str(final.idxmax()),
    f"It scores {final.max():.3f}, and Naive Bayes {final[BAYES]:.3f}. Some of these columns "
    "repeat each other, and some are no bell, which costs the textbook model a little.",
    {"part": "rows", "rows_n": int(results.auc.index[-1])},
)
