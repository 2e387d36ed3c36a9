import TesseraISO7816

extension Bench {
  /// Looks for faults in what the applet stores and sends.
  func checkData(_ corpus: Corpus) throws(TesseraError) { try checkCounters(in: corpus.successes) }
}
