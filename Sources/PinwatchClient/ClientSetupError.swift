/// A mistake in how the app uses the library. Trying again will not help.
public struct ClientSetupError: Error, Sendable, CustomStringConvertible {
  /// What is wrong, and how to mend it.
  public let description: String

  init(_ description: String) {
    self.description = description
  }
}
