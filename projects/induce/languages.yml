# How each shipped grammar is learned, and the credit that it carries.
# Each source is the file corpus/LANG/NAME.txt: one paragraph, turn or sentence a line.
en:
  name: core/en-1
  min_sources: 5
  treebank: [en_ewt-ud-train]
  test: en_ewt-ud-test
  tagger:
    sources:
      - UD English EWT 2.16, training set (Silveira et al. 2014; CC BY-SA 4.0)
  sources:
    blog_18f: The blog of 18F, a US agency (public domain, CC0)
    chat_casino: CaSiNo negotiation chats (Chawla et al. 2021; CC BY 4.0)
    chat_persuasion: Persuasion for Good chats (Wang et al. 2019; Apache-2.0)
    dialogue_sgd: Schema-Guided Dialogue (Rastogi et al. 2020; CC BY-SA 4.0)
    fiction: >-
      Fitzgerald, Lardner, Lewis, Weinbaum and Woolf, in Standard Ebooks' editions (public domain
      in the US; editions CC0)
    gum_open: The openly licensed genres of GUM (Zeldes 2017; CC BY and CC BY-SA)
    masc: The text of MASC (Ide et al. 2010; free for research and development, commercial too)
    meetings_ami: AMI meetings, from QMSum (Carletta et al. 2005, Zhong et al. 2021; CC BY 4.0)
    meetings_icsi: ICSI meetings, from QMSum (Janin et al. 2003, Zhong et al. 2021; CC BY 4.0)
    oanc_911report: &oanc Open American National Corpus (Ide and Suderman; unrestricted)
    oanc_government: *oanc
    oanc_nonfiction: *oanc
    oanc_plos: *oanc
    oanc_travel: *oanc
    state_of_the_union: US presidents' addresses, 1945 to 2006 (public domain)
    wikinews: Wikinews, 2019 and 2020 (its contributors; CC BY 2.5)
    wikipedia: English Wikipedia, about 2017 (its contributors; CC BY-SA 3.0)

nl:
  name: core/nl-1
  min_sources: 2
  treebank: [nl_lassysmall-ud-dev, nl_lassysmall-ud-test, nl_alpino-ud-dev]
  test: nl_alpino-ud-test
  tagger:
    sources:
      - UD Dutch LassySmall, dev and test sets (Bouma and van Noord 2017; CC BY-SA 4.0)
      - UD Dutch Alpino, dev set (Bouma and van Noord 2017; CC BY-SA 4.0)
  sources:
    europarl: >-
      European Parliament debates of 2000, from Europarl (Koehn 2005; official proceedings,
      reusable with acknowledgement)
    fiction_19c: Novels from OpenBoek (van Cranenburgh and van Noord 2022; public domain)
    opensource_guide: &guides Open Source Guides (GitHub and contributors; CC BY 4.0)
    wikipedia_lassy: Dutch Wikipedia sentences, from UD Dutch LassySmall (CC BY-SA 4.0)

# UD Turkish IMST is larger than these treebanks, but its terms forbid commercial use.
tr:
  name: core/tr-1
  min_sources: 2
  treebank: [tr_boun-ud-dev, tr_kenet-ud-dev, tr_kenet-ud-test]
  test: tr_boun-ud-test
  tagger:
    sources:
      - UD Turkish BOUN, dev set (Türk et al. 2022; CC BY-SA 4.0)
      - UD Turkish Kenet, dev and test sets (Kuzgun, Cesur, Yıldız et al.; CC BY-SA 4.0)
  sources:
    common_voice_setimes: News sentences from Mozilla Common Voice (CC0)
    opensource_guide: *guides
    python_docs: Python's documentation in Turkish (its translators, CC0; the original, PSF licence)
    wikipedia_sentences: Turkish Wikipedia sentences (Altinok 2023; CC BY-SA 4.0)
    xquad: The paragraphs of XQuAD (Artetxe et al. 2020; CC BY-SA 4.0)
