import PinwatchFormats

/// The conditions under which a piece of code runs.
extension SourceFile {
  /// One arm of an `if`, a `when` or an `#if`.
  private struct Branch {
    /// Tells this arm from all others.
    let start: Int
    /// The words and symbols of its condition, without parentheses.
    var condition: [String] = []
    var isElse: Bool = false
  }

  private static let debugFlags: Set<String> = ["BuildConfig.DEBUG", "__DEV__", "DEBUG", "kDebugMode"]
  private static let longestCondition: Int = 64

  /// Whether no release runs the code at this position.
  func isForDebugOnly(at position: Int) -> Bool { branches(around: position).contains { runsInRelease($0) == false } }

  /// The innermost arm around a position that a release may or may not take.
  func uncertainBranch(around position: Int) -> Int? {
    branches(around: position).filter { runsInRelease($0) == nil }.map(\.start).max()
  }

  /// Nil unless the condition is just a flag for debug builds, or its negation.
  private func runsInRelease(_ branch: Branch) -> Bool? {
    let isNegated = branch.condition.first == "!"
    guard Self.debugFlags.contains(branch.condition.dropFirst(isNegated ? 1 : 0).joined()) else { return nil }
    return isNegated != branch.isElse
  }

  private func branches(around position: Int) -> [Branch] {
    let starts = ([position] + brackets(around: position)).map {
      has("{", at: $0) ? $0 : startOfChain(endingAt: has("(", at: $0) ? $0 - 1 : $0)
    }
    return starts.compactMap(branch(startingAt:)) + directives(around: position)
  }

  /// - Parameter start: The first token of the arm's body, which may be its brace.
  private func branch(startingAt start: Int) -> Branch? {
    if has("else", at: start - 1) {
      let earlier = has("}", at: start - 2) ? condition(before: partner(of: start - 2)) : nil
      return Branch(start: start, condition: earlier ?? [], isElse: true)
    }
    if let condition = condition(before: start) { return Branch(start: start, condition: condition) }
    guard let outer = self[start].flatMap({ _ in enclosers[start] }), has("{", at: outer) else { return nil }
    let keyword = has(")", at: outer - 1) ? partner(of: outer - 1) - 1 : outer - 1
    let isSwitch = has("when", at: keyword) || has("switch", at: keyword) || findSwift("switch", before: outer) != nil
    return isSwitch ? Branch(start: start) : nil
  }

  /// Swift writes no parentheses, so its keyword is looked for on the line of the brace.
  private func findSwift(_ keyword: String, before body: Int) -> Int? {
    guard language == .swift, has("{", at: body) else { return nil }
    let line = (max(0, body - Self.longestCondition)..<body).reversed().prefix {
      tokens[$0].line == tokens[body].line && !has("{", at: $0)
    }
    return line.first { has(keyword, at: $0) }
  }

  private func condition(before body: Int) -> [String]? {
    let hasParentheses = has(")", at: body - 1) && has("if", at: partner(of: body - 1) - 1)
    let keyword = hasParentheses ? partner(of: body - 1) - 1 : findSwift("if", before: body)
    guard let keyword, keyword < body, !has("#", at: keyword - 1) else { return nil }
    return tokens[keyword + 1..<body].prefix(Self.longestCondition).map(\.text).filter { $0 != "(" && $0 != ")" }
  }

  /// The arms of `#if` that are open at a position.
  private func directives(around position: Int) -> [Branch] {
    guard mentions("endif") else { return [] }
    let words = ["if", "ifdef", "ifndef", "else", "elseif", "elif", "endif"].flatMap(positions(of:))
    var open: [Branch] = []
    for word in words.filter({ $0 < position && has("#", at: $0 - 1) }).sorted() {
      let rest = tokens[(word + 1)...].prefix(Self.longestCondition).prefix { $0.line == tokens[word].line }.map(\.text)
      switch tokens[word].text {
      case "if", "ifdef": open.append(Branch(start: word, condition: rest))
      case "ifndef": open.append(Branch(start: word, condition: rest, isElse: true))
      case "endif": _ = open.popLast()
      case "else":
        if let last = open.popLast() {
          open.append(Branch(start: word, condition: last.condition, isElse: !last.isElse))
        }
      default: if open.popLast() != nil { open.append(Branch(start: word, condition: rest)) }
      }
    }
    return open
  }
}
