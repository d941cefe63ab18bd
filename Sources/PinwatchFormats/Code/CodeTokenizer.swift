import PinwatchSupport

/// Cuts source code into tokens. It knows only comments and strings, accepts anything, and takes time in proportion to
/// the length of the file.
package struct CodeTokenizer {
  /// How one string is written.
  private struct Quoting {
    let closing: [UInt8]
    var hasEscapes: Bool = true
    var spansLines: Bool = false
    var hasDollarTemplates: Bool = false
    /// C#'s `$"{name}"`.
    var hasBraceTemplates: Bool = false
  }

  private static let pairs: Set<String> = [
    "==", "!=", "<=", ">=", "=>", "->", "+=", "?.", "?:", "??", "&&", "||", "::",
  ]
  private static let lineFeed: UInt8 = UInt8(ascii: "\n")
  private static let controlEscapes: [UInt8: UInt8] = [
    UInt8(ascii: "n"): lineFeed, UInt8(ascii: "r"): 0x0d, UInt8(ascii: "t"): 0x09, UInt8(ascii: "0"): 0,
  ]

  private let language: CodeLanguage
  private var rest: ArraySlice<UInt8>
  private var line: Int = 1
  private var tokens: [CodeToken] = []

  package static func tokens(in bytes: [UInt8], language: CodeLanguage) -> [CodeToken] {
    var tokenizer = CodeTokenizer(language: language, rest: bytes.normalisedText[...])
    while let byte = tokenizer.rest.first { tokenizer.read(startingWith: byte) }
    return tokenizer.tokens
  }

  private mutating func read(startingWith byte: UInt8) {
    if byte <= UInt8(ascii: " ") {
      advance(1)
    } else if starts("//") {
      advance(rest.prefix { $0 != Self.lineFeed }.count)
    } else if starts("/*") {
      skipBlockComment()
    } else if let quoting = takeOpeningQuote() {
      readString(quoting)
    } else if Self.isWordByte(byte) {
      add(.word, length: rest.prefix(while: Self.isWordByte).count)
    } else if byte == UInt8(ascii: "/"), language == .javaScript, expectsValue {
      skipRegularExpression()
    } else {
      add(.symbol, length: starts("...") ? 3 : Self.pairs.contains(rest.prefix(2).text) ? 2 : 1)
    }
  }

  // MARK: Comments

  private mutating func skipBlockComment() {
    advance(2)
    var depth = 1
    while depth > 0, !rest.isEmpty {
      let step = starts("*/") ? -1 : language.nestsComments && starts("/*") ? 1 : 0
      depth += step
      advance(step == 0 ? 1 : 2)
    }
  }

  /// In JavaScript a slash starts a regular expression wherever it cannot divide. After `<` it closes a tag.
  private var expectsValue: Bool {
    guard let last = tokens.last else { return true }
    return last.kind == .symbol ? !")]}<".contains(last.text) : last.matches("return")
  }

  private mutating func skipRegularExpression() {
    advance(1)
    var isInClass = false
    while let byte = rest.first, byte != Self.lineFeed {
      advance(byte == UInt8(ascii: "\\") ? 2 : 1)
      if byte == UInt8(ascii: "[") || byte == UInt8(ascii: "]") { isInClass = byte == UInt8(ascii: "[") }
      if byte == UInt8(ascii: "/"), !isInClass { return }
    }
  }

  // MARK: Strings

  /// Nil, with nothing taken, unless a string starts here.
  private mutating func takeOpeningQuote() -> Quoting? {
    let marks: String =
      switch language {
      case .swift: "#"
      case .dart: "r"
      case .cSharp: "@$"
      case .objectiveC: "@"
      case .kotlin, .java, .groovy, .javaScript: ""
      }
    let lead = rest.prefix(3).prefix(while: marks.utf8.contains)
    let afterLead = rest.dropFirst(lead.count)
    let quotes = language == .javaScript ? "\"'`" : language == .swift ? "\"" : "\"'"
    guard let quote = afterLead.first, quotes.utf8.contains(quote) else { return nil }

    let isTriple = language.hasTripleQuotes && afterLead.starts(with: [quote, quote, quote])
    let delimiter = [UInt8](repeating: quote, count: isTriple ? 3 : 1)
    let isVerbatim = language == .cSharp && lead.contains(UInt8(ascii: "@"))
    let isRaw = !lead.isEmpty && (language == .swift || language == .dart)
    var quoting = Quoting(closing: delimiter + (language == .swift ? lead : []))
    quoting.hasEscapes = !isRaw && !isVerbatim && !(isTriple && (language == .kotlin || language == .cSharp))
    quoting.spansLines = isTriple || isVerbatim || quote == UInt8(ascii: "`")
    quoting.hasDollarTemplates = !isRaw && language.hasDollarTemplates(between: quote)
    quoting.hasBraceTemplates = lead.contains(UInt8(ascii: "$"))
    advance(lead.count + delimiter.count)
    return quoting
  }

  /// A string that is not closed ends with its line.
  private mutating func readString(_ quoting: Quoting) {
    let firstLine = line
    var parts: [CodeToken.Part] = []
    var wholeText: [UInt8] = []
    var pieceStart = 0
    while let byte = rest.first, quoting.spansLines || byte != Self.lineFeed {
      if rest.starts(with: quoting.closing) {
        advance(quoting.closing.count)
        break
      }
      if let code = takeTemplate(quoting) {
        parts += [.text(wholeText[pieceStart...].text), .code(code)]
        pieceStart = wholeText.count
      } else if byte == UInt8(ascii: "\\"), quoting.hasEscapes, let escaped = rest.dropFirst().first {
        wholeText.append(Self.controlEscapes[escaped] ?? escaped)
        advance(2)
      } else {
        wholeText.append(byte)
        advance(1)
      }
    }
    if !parts.isEmpty { parts.append(.text(wholeText[pieceStart...].text)) }
    tokens.append(CodeToken(kind: .string, text: wholeText.text, parts: parts, line: firstLine))
  }

  private mutating func takeTemplate(_ quoting: Quoting) -> String? {
    if quoting.hasDollarTemplates, starts("${") { return takeBracketed(skipping: 2, by: "{", "}") }
    if quoting.hasBraceTemplates, starts("{") { return takeBracketed(skipping: 1, by: "{", "}") }
    if language == .swift, quoting.hasEscapes, starts("\\(") { return takeBracketed(skipping: 2, by: "(", ")") }
    guard quoting.hasDollarTemplates, language != .javaScript, starts("$") else { return nil }
    let name = rest.dropFirst().prefix { Self.isWordByte($0) && $0 != UInt8(ascii: "$") }
    guard !name.isEmpty else { return nil }
    advance(1 + name.count)
    return name.text
  }

  private mutating func takeBracketed(skipping leadCount: Int, by open: Unicode.Scalar, _ close: Unicode.Scalar)
    -> String
  {
    advance(leadCount)
    var depth = 1
    let code = rest.prefix { byte in
      depth += byte == UInt8(ascii: open) ? 1 : byte == UInt8(ascii: close) ? -1 : 0
      return depth > 0
    }
    advance(code.count + 1)
    return code.text
  }

  // MARK: The cursor

  private static func isWordByte(_ byte: UInt8) -> Bool {
    switch byte {
    case UInt8(ascii: "a")...UInt8(ascii: "z"), UInt8(ascii: "A")...UInt8(ascii: "Z"),
      UInt8(ascii: "0")...UInt8(ascii: "9"),
      UInt8(ascii: "_"), UInt8(ascii: "$"), 0x80...:
      true
    default:
      false
    }
  }

  private func starts(_ text: String) -> Bool { rest.first == text.utf8.first && rest.starts(with: text.utf8) }

  private mutating func add(_ kind: CodeToken.Kind, length: Int) {
    tokens.append(CodeToken(kind: kind, text: rest.prefix(length).text, line: line))
    advance(length)
  }

  private mutating func advance(_ count: Int) {
    line += rest.prefix(count).count { $0 == Self.lineFeed }
    rest = rest.dropFirst(count)
  }
}
