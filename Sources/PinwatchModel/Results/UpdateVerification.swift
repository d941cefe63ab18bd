/// The result of `pinwatch update verify`.
package struct UpdateVerification: Sendable {
  /// Nil unless its signature holds.
  package var update: UpdateReport?
  package var findings: [Finding] = []

  package init() {}
}
