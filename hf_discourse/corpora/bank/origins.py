"""The bank's corpora, and the credit that their texts are owed."""

from dataclasses import replace

from hf_discourse.corpora.corpus import Origin

CONVENTION = "bank"
CHECKLIST = "checklist"
UNLABELLED = "bank-texts"
# Its Chinese texts, all in one script: that script, and OpenCC's name for the conversion.
IN_ONE_SCRIPT = {
    "bank-texts-zh-hans": ("Simplified", "tw2s"),
    "bank-texts-zh-hant": ("Traditional", "s2tw"),
}
MAIN_LANGUAGES = {"tr": "Turkish", "zh": "Chinese", "en": "English"}
LANGUAGES = MAIN_LANGUAGES | {
    "ar": "Arabic",
    "bn": "Bengali",
    "cs": "Czech",
    "de": "German",
    "el": "Greek",
    "es": "Spanish",
    "fa": "Persian",
    "fi": "Finnish",
    "fr": "French",
    "he": "Hebrew",
    "hi": "Hindi",
    "hu": "Hungarian",
    "id": "Indonesian",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
    "ru": "Russian",
    "sv": "Swedish",
    "th": "Thai",
    "uk": "Ukrainian",
    "vi": "Vietnamese",
}
# Each source's title, credit and licence.
CREDITS = {
    "cmrc2018": ("CMRC 2018", "Cui et al., 2019, from Wikipedia", "CC BY-SA 4.0"),
    "d2l-tr": ("Dive into Deep Learning, Turkish", "its authors and translators", "CC BY-SA 4.0"),
    "global-asp": (
        "Global African Storybook Project",
        "the writers and translators named in each story's file",
        "CC BY",
    ),
    "ntrex": ("NTREX-128", "Federmann et al., 2022", "CC BY-SA 4.0"),
    "onestop": ("OneStopEnglish", "Vajjala and Lučić, 2018", "CC BY-SA 4.0"),
    "opensource-guide": ("Open Source Guides", "GitHub and contributors", "CC BY 4.0"),
    "parlamint-tr": ("ParlaMint-TR", "the ParlaMint project", "CC BY 4.0"),
    "transcripts": ("Meeting transcripts", "Audrey Tang and the speakers", "CC0"),
    "xquad": ("XQuAD", "Artetxe et al., 2020, from Wikipedia", "CC BY-SA 4.0"),
}

UNLABELLED_ORIGIN = Origin(
    "The texts behind the hf-discourse bank",
    "multilingual",
    "cc-by-sa-4.0",
    "the sources of the bank",
    remark="Unlabelled, and without the bank's dev and test documents.",
    convention=CONVENTION,
)
ONE_SCRIPT_ORIGINS = {
    name: replace(
        UNLABELLED_ORIGIN,
        title=f"The Chinese texts behind the hf-discourse bank, in {script} characters",
        language="zh",
    )
    for name, (script, _) in IN_ONE_SCRIPT.items()
}
BANK_ORIGINS = {
    **{
        f"bank-{code}": Origin(
            f"hf-discourse bank, {language}",
            code,
            "cc-by-sa-4.0",
            "the hf-discourse project, on texts credited in its card",
            remark="Labelled by a language model.",
            convention=CONVENTION,
            model_labelled=True,
        )
        for code, language in LANGUAGES.items()
    },
    CHECKLIST: Origin(
        "hf-discourse checklist",
        "multilingual",
        "apache-2.0",
        "the hf-discourse project",
        remark="Written and labelled by a language model, and never trained on.",
        convention=CONVENTION,
        model_labelled=True,
    ),
}
