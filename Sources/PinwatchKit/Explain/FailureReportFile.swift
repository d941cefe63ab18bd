import PinwatchFormats
import PinwatchSupport

/// Cuts a file into its reports. It holds one, a JSON array of them, or one a line, as a collector's log does.
package enum FailureReportFile {
  /// One report that cannot be read does not stop the others.
  package struct Item {
    package let location: Location
    package let report: Result<FailureReport, PinwatchError>
  }

  package static func items(in bytes: [UInt8], file: String) throws(PinwatchError) -> [Item] {
    let documents = try documents(in: bytes, file: file)
    try requireWithinLimit(documents.count, in: file)
    return documents.map { line, document in
      let location = Location(file: file, line: documents.count > 1 ? line : nil)
      let report = Result { () throws(PinwatchError) in try FailureReport(document.get(), at: location) }
      return Item(location: location, report: report)
    }
  }

  private static func documents(in bytes: [UInt8], file: String) throws(PinwatchError)
    -> [(line: Int?, document: Result<DocumentValue, PinwatchError>)]
  {
    do {
      let root = try JSONReader.read(bytes, file: file)
      return (root.items ?? [root]).map { (line: $0.line, document: .success($0)) }
    } catch {
      let lines = bytes.normalisedText.split(
        separator: UInt8(ascii: "\n"), maxSplits: 2 * Limits.reportsInFile, omittingEmptySubsequences: false)
      let filled = lines.enumerated().filter { $0.element.contains { $0 > UInt8(ascii: " ") } }
      let documents = filled.map { index, line in
        (
          line: Optional(index + 1),
          document: Result { () throws(PinwatchError) in try JSONReader.read(Array(line), file: file) }
        )
      }
      // Otherwise it is one damaged document, and the first error says where.
      guard documents.contains(where: { (try? $0.document.get())?["hostname"] != nil }) else { throw error }
      return documents
    }
  }

  private static func requireWithinLimit(_ count: Int, in file: String) throws(PinwatchError) {
    guard count > Limits.reportsInFile else { return }
    throw PinwatchError(
      .badInput, "the file holds more than the limit of \(Limits.reportsInFile) reports", at: Location(file: file),
      hint: "split it into several files")
  }
}
