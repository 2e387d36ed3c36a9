import TesseraReaders

/// What the search has kept, for the other stages to build on.
///
/// An *episode* is a path whose last command has brought something new: code, a status or a write. The steps of the
/// author's scripts come first.
struct Corpus {
  var episodes: [[Action]] = []
  /// The episodes whose last command has succeeded.
  var successes: [[Action]] = []
  /// For each instruction and status, the first command that wrote something although it was refused.
  var refusalsThatWrote: [[UInt8]] = []
}
