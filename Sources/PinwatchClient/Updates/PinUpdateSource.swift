import Foundation

/// Where signed pin updates come from, and who may sign them.
public struct PinUpdateSource: Sendable {
  let url: URL
  let publicKeys: [String]
  let minimumSerial: Int64
  let onFetch: @Sendable (PinUpdateError?) -> Void

  /// - Parameters:
  ///   - url: The file that `pinwatch update sign` wrote. It is fetched without pins.
  ///   - publicKeys: The text of two or more `.pub` files, from the everyday key up to the one that is kept offline.
  ///     A key can revoke those before it.
  ///   - minimumSerial: Older updates are ignored, even if they are stored. Whenever the built-in pins change, raise it
  ///     above the serial of the last update that had the old ones.
  ///   - onFetch: Called after each fetch, on any thread, with what went wrong or with nil.
  public init(
    url: URL, publicKeys: [String], minimumSerial: Int64,
    onFetch: @escaping @Sendable (PinUpdateError?) -> Void = { _ in }
  ) {
    self.url = url
    self.publicKeys = publicKeys
    self.minimumSerial = minimumSerial
    self.onFetch = onFetch
  }
}
