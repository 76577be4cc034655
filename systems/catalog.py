"""Every system, by name. Help, errors and tests all derive from this table."""

from sharedtask.systems.recipes import aggarwal, cimat, finetune, jayawardhana, organisers, raza, strong, tnlp, trivial
from sharedtask.systems.system import TORCH, TRANSFORMERS, Original, System

OURS = "sharedtask"
TNLP = "TNLP, HASOC 2021"
CIMAT = "CIMAT-NLP, HOMO-MEX 2023"
RAZA = "Raza et al., UrduThreat 2021"
AGGARWAL = "Aggarwal et al., 2022"
FASTTEXT = Original("vectors", "cc.si.300", otherwise="subword vectors trained on the training texts")

SYSTEMS = {
    "trivial": System(trivial.trivial, OURS),
    "linear": System(trivial.linear, OURS),
    "majority": System(trivial.majority, OURS),
    "random": System(trivial.random, OURS),
    "strong": System(strong.strong, OURS),
    "finetune": System(finetune.finetune, OURS, TRANSFORMERS),
    "hasoc-baseline": System(organisers.hasoc, "HASOC 2021 organisers"),
    "urduthreat-baseline": System(organisers.urduthreat, "UrduThreat 2021 organisers"),
    "tnlp-indicbert": System(tnlp.indicbert, TNLP, TRANSFORMERS, Original("model", tnlp.INDICBERT)),
    "tnlp-xlmr": System(tnlp.xlmr, TNLP, TRANSFORMERS, Original("model", tnlp.XLMR)),
    "tnlp-masked-lm": System(tnlp.masked_lm, TNLP, TRANSFORMERS, Original("model", tnlp.BERT)),
    "cimat-1": System(cimat.approach_1, CIMAT),
    "cimat-2": System(cimat.approach_2, CIMAT),
    "raza-logistic": System(raza.logistic, RAZA),
    "raza-bagging": System(raza.bagging, RAZA),
    "raza-tree": System(raza.tree, RAZA),
    "raza-network": System(raza.network, RAZA, TORCH),
    "aggarwal": System(aggarwal.classical, AGGARWAL),
    "aggarwal-bert": System(aggarwal.bert, AGGARWAL, TRANSFORMERS, Original("model", aggarwal.BERT)),
    "fasttext-lstm": System(jayawardhana.lstm, "Jayawardhana, 2020", TORCH, FASTTEXT),
}
