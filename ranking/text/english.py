"""Cues in English wording. Fitted weights follow their order, so a change needs a refit."""

import math
import re

from crawling.curation.cleaning import TAG
from crawling.curation.remembering import remembered
from crawling.curation.runs import words_of
from ranking.text.style import PRIOR_WORDS

WORD_CUES = {
    "oneself": "i me my mine myself",
    "a group": "we our us ours",
    "the other person": "you your yours yourself",
    "third parties": "he she they his her their them him",
    "a story": "was were had did went got took told said worked lived came saw knew",
    "family": "husband wife son daughter mother father mom mum dad parents kids children child "
    "brother sister friend friends family",
    "causes": "because since therefore thus result reason hence due means leads why",
    "contrasts": "but however although though yet while whereas despite instead rather",
    "proposals": "should need needs must could solution propose suggest ought let",
    "hedges": "perhaps maybe might may seems likely probably often",
    "opinions": "think believe feel agree opinion",
    "denials": "not no never nothing t",
    "articles": "the a an",
    "prepositions": "of in to for with on at by from",
    "lists": "and or",
    "praise": "thank thanks great wonderful love excellent",
    "the piece itself": "article column author piece comments comment editorial",
    "time": "years year ago months now today decades",
    "evidence": "study studies research data evidence percent according report example statistics",
    "absolutes": "all always every everyone totally absolutely",
    "clauses": "who which that when where",
    "conditions": "if would unless",
    "insults": "idiot idiots idiotic moron morons moronic stupid stupidity dumb fool fools foolish "
    "imbecile imbeciles cretin cretins clown clowns buffoon buffoons loser losers liar liars scum "
    "ignorant pathetic brainless halfwit dimwit nitwit twit muppet muppets prat jerk troll trolls "
    "coward cowards hypocrite hypocrites lunatic lunatics sheeple bigot bigots creep vermin",
    "scorn": "disgusting garbage rubbish trash drivel nonsense ridiculous useless worthless "
    "clueless incompetent shut whining whine insane crazy sick laughable delusional disgrace",
    "swearing": "fuck fucking fucked shit shitty bullshit crap ass arse asshole arsehole assholes "
    "bastard bastards bitch damn piss pissed wanker suck sucks wtf stfu",
    "calls to act": "subscribe subscribers sub follow click visit check join share download signup "
    "dm whatsapp telegram please plz pls",
    "self-promotion": "channel blog website site page link profile playlist podcast newsletter",
    "offers": "earn earning cash free discount promo offer bonus prize giveaway guaranteed profit "
    "profits crypto bitcoin casino loan loans pills cheap",
}
CUE_OF_WORD = {
    word: position for position, words in enumerate(WORD_CUES.values()) for word in words.split()
}

# Most are about the opening, which shows whether a comment stands alone or answers another.
PHRASE_CUES = {
    "opens with standing": r"^(As an?|I am an?|I'm an?|I was an?|I have been|I've been|I work)\b",
    "opens with oneself": r"^(I|My|We|Our|When I)\b",
    "opens with a name": r"^(Mr|Ms|Dr|Dear|Prof)\b|^[A-Z]\w+ ?[,:-]",
    "opens with a reaction": r"^(Yes|No|So|And|But|Well|Oh|Wow|Ah|Hey|OK|Really)\b",
    "opens with a statement": r"^(The|This|It|There)\b",
    "opens in lower case": r"^[a-z]",
    "opens with a question": r"^[^.!?]*+\?",
    "opens with thanks": r"^Thank",
    "ends with a question": r"\?$",
    "claims a role": r"\b(as an?|I am an?|I'm an?) \w",
    "counts years": r"\d years",
}
PHRASES = [re.compile(pattern) for pattern in PHRASE_CUES.values()]
PHRASES_WIDTH = len(PHRASES) + 1


@remembered
def word_cues_of(text: str) -> tuple[float, ...]:
    words, uses = words_of(text), [0] * len(WORD_CUES)
    for word in filter(CUE_OF_WORD.__contains__, words):
        uses[CUE_OF_WORD[word]] += 1
    return tuple(math.sqrt(count / (len(words) + PRIOR_WORDS)) for count in uses)


def phrase_cues_of(curated: str, typed: str) -> tuple[bool, ...]:
    tags_someone = "@" in typed and bool(TAG.search(typed))
    return (*_phrases_in(curated), tags_someone)


@remembered
def _phrases_in(text: str) -> tuple[bool, ...]:
    return tuple(bool(phrase.search(text)) for phrase in PHRASES)
