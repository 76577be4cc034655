import pytest

from sharedtask.tasks.kinds.classification.samples import TOPICS
from sharedtask.tasks.kinds.kind import FILLERS


@pytest.fixture(scope="session")
def torch():
    module = pytest.importorskip("torch")
    module.set_num_threads(1)
    return module


@pytest.fixture(scope="session")
def tiny_model(torch, tmp_path_factory):
    """Saves an untrained encoder of a family, with a masked-LM head or a pooler, that knows the sample's words."""
    transformers = pytest.importorskip("transformers")
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    vocabulary = {word: n for n, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *TOPICS, *FILLERS])}
    core = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokeniser = transformers.PreTrainedTokenizerFast(tokenizer_object=core, pad_token="[PAD]", unk_token="[UNK]")

    def save(family="albert", masked_lm=False, name="tiny", seed=0, folder=None):
        sizes = {"hidden_size": 32, "embedding_size": 32, "intermediate_size": 32, "max_position_embeddings": 40}
        layers = {"num_hidden_layers": 1, "num_attention_heads": 2, "initializer_range": 0.2}
        config = transformers.AutoConfig.for_model(
            family, vocab_size=len(vocabulary), pad_token_id=0, **sizes, **layers
        )
        torch.manual_seed(seed)
        folder = folder or tmp_path_factory.mktemp("models") / name
        (transformers.AutoModelForMaskedLM if masked_lm else transformers.AutoModel).from_config(
            config
        ).save_pretrained(folder)
        tokeniser.save_pretrained(folder)
        return str(folder)

    return save
