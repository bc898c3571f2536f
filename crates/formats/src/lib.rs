//! Files to records and back: splits, text, SequenceFiles and codecs.
