import PinwatchFormats

/// A call in Swift, such as `.pinned("example.com", pins: […])`, whose arguments are taken only as literals.
struct SwiftCall {
  /// The tokens of an argument's value, and its label, which is empty if it has none.
  typealias Argument = (label: String, value: Range<Int>)

  /// The last word before the parenthesis.
  let name: String
  let arguments: [Argument]

  /// The value with this label. Nil if there is none.
  subscript(label: String) -> Range<Int>? { arguments.first { $0.label == label }?.value }

  /// Whether it would compile against a function that takes these labels, in this order.
  func fits(_ labels: [String], requiring required: [String]) -> Bool {
    arguments.map(\.label) == labels.filter { self[$0] != nil || required.contains($0) }
  }
}

extension SourceFile {
  /// - Parameter opening: The position of its parenthesis.
  func call(openingAt opening: Int) -> SwiftCall? {
    guard has("(", at: opening), has(")", at: partner(of: opening)), let name = word(at: opening - 1) else {
      return nil
    }
    let arguments: [SwiftCall.Argument] = items(in: opening).map { item in
      guard let label = word(at: item.lowerBound), has(":", at: item.lowerBound + 1) else { return ("", item) }
      return (label, item.dropFirst(2))
    }
    return SwiftCall(name: name, arguments: arguments)
  }

  /// Nil unless the tokens are just `.name(…)`, with or without the type before the dot.
  func call(in range: Range<Int>, onType type: [String]) -> SwiftCall? {
    let isImplicit = has(".", at: range.lowerBound)
    let (names, opening) = path(at: range.lowerBound + (isImplicit ? 1 : 0))
    let qualifiers = Array(names.dropLast())
    guard isImplicit == qualifiers.isEmpty, qualifiers == Array(type.suffix(qualifiers.count)),
      after(opening) == range.upperBound
    else { return nil }
    return call(openingAt: opening)
  }

  /// Nil unless the tokens are just `[…]`.
  func literalList(in range: Range<Int>) -> [Range<Int>]? {
    guard has("[", at: range.lowerBound), partner(of: range.lowerBound) == range.upperBound - 1 else { return nil }
    return items(in: range.lowerBound)
  }

  /// Nil unless the tokens are just one string, whose text the tokenizer is sure of. It does not work out `\u{…}`,
  /// the escapes of a raw string, or the indentation of one that has several lines.
  func literalText(in range: Range<Int>) -> String? {
    guard range.count == 1, let token = self[range.lowerBound], token.kind == .string, token.parts.isEmpty,
      !token.text.utf8.contains(where: "{\\\n".utf8.contains)
    else { return nil }
    return token.text
  }

  /// False for an argument that is left out, and nil unless it is just `true` or `false`.
  func literalFlag(in range: Range<Int>?) -> Bool? {
    guard let range else { return false }
    return range.count == 1 ? word(at: range.lowerBound).flatMap(Bool.init) : nil
  }
}
