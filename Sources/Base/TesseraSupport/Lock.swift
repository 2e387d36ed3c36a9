import Glibc

/// A value behind a POSIX mutex. The standard library's `Mutex` is handed over inside the kernel when it is contended,
/// which Thread Sanitizer cannot see, so a user's tests would report races that are not there.
@usableFromInline package struct Lock<Value: ~Copyable>: ~Copyable, @unchecked Sendable {
  @usableFromInline let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
  @usableFromInline let value: UnsafeMutablePointer<Value> = .allocate(capacity: 1)

  package init(_ initial: consuming sending Value) {
    pthread_mutex_init(mutex, nil)
    value.initialize(to: initial)
  }

  deinit {
    pthread_mutex_destroy(mutex)
    mutex.deallocate()
    value.deinitialize(count: 1).deallocate()
  }

  @inlinable @inline(__always)
  package func withLock<Result, Failure>(_ body: (inout Value) throws(Failure) -> Result) throws(Failure) -> Result {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return try body(&value.pointee)
  }
}
