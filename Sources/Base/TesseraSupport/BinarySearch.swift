extension Range<Int> {
  /// The first number that does not pass `isBefore`, or the upper bound. All that pass must come first.
  @inlinable @inline(__always) package func partitionPoint(_ isBefore: (Int) -> Bool) -> Int {
    var (low, high) = (lowerBound, upperBound)
    while low < high {
      let middle = (low + high) / 2
      if isBefore(middle) { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
