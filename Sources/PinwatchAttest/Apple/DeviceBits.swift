/// The two bits that Apple keeps for a device. All the apps of a team share them.
public struct DeviceBits: Hashable, Sendable {
  public let bit0: Bool
  public let bit1: Bool
  /// When they were last set, as `YYYY-MM`.
  public let lastUpdateMonth: String?
}
