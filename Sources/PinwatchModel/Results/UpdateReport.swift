import PinwatchCore

/// What an update says, and who signed it.
package struct UpdateReport: Sendable {
  package let contents: PinUpdate
  package let keyID: String

  package init(contents: PinUpdate, keyID: String) {
    self.contents = contents
    self.keyID = keyID
  }
}
