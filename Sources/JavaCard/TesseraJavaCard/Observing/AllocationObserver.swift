import TesseraRuntime

/// Follows one callback, and hears of the lasting objects that it makes.
package protocol AllocationObserver: CallbackObserver {
  /// - Parameter place: The `new`, or the call of the API that makes it.
  func made(_ object: HeapObject, at place: SourcePlace?)
}
