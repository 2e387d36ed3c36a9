import Glibc
import TesseraISO7816
import TesseraSupport

/// The locks by which the users of an image take turns.
///
/// SQLite's own are not enough. They say nothing of who owns the card, they let a busy writer starve a reader, and a
/// process loses them all when it closes any descriptor of the file.
struct ImageLocks {
  /// Just past SQLite's lock bytes, in the page that it never stores data in. On SMB, a locked byte cannot be read.
  private static let firstByte: Int = 0x4000_0000 + 512
  private static let patience: Duration = .seconds(10)

  /// Held by the one card that saves to the image, for as long as it does.
  private let ownership: ByteLock
  /// Shared while the file is being read, and exclusive while it is being changed.
  private let access: ByteLock
  /// Shared by readers that wait for `access`. A writer lets them go first.
  private let queue: ByteLock

  init(_ file: borrowing RegularFile) {
    ownership = ByteLock(file, at: Self.firstByte)
    access = ByteLock(file, at: Self.firstByte + 1)
    queue = ByteLock(file, at: Self.firstByte + 2)
  }

  func takeOwnership() throws(TesseraError) {
    guard try ownership.tryToTake(.exclusive) else { throw .openElsewhere }
  }

  /// A process that is being spawned shares the descriptor for a moment, so closing the file would not be enough.
  func giveUpOwnership() { ownership.release() }

  func reading<Result>(_ body: () throws(TesseraError) -> Result) throws(TesseraError) -> Result {
    _ = try queue.tryToTake(.shared)
    defer { queue.release() }
    guard try Self.wait(until: { () throws(TesseraError) in try access.tryToTake(.shared) }) else { throw .locked }
    defer { access.release() }
    queue.release()
    return try body()
  }

  /// Runs `body` while no one else reads or writes the image.
  func writing<Result>(_ body: () throws(TesseraError) -> Result) throws(TesseraError) -> Result {
    _ = try Self.wait { !queue.isHeldElsewhere }
    guard try Self.wait(until: { () throws(TesseraError) in try access.tryToTake(.exclusive) }) else { throw .locked }
    defer { access.release() }
    return try body()
  }

  /// Returns false if patience runs out first.
  private static func wait(until isDone: () throws(TesseraError) -> Bool) throws(TesseraError) -> Bool {
    let deadline = ContinuousClock.now + patience
    while try !isDone() {
      guard .now < deadline else { return false }
      usleep(500)
    }
    return true
  }
}
