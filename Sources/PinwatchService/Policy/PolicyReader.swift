import PinwatchFormats
import PinwatchSupport

/// Reads a policy file. Any mistake refuses the whole of it, since a key that was passed over could open a route.
struct PolicyReader {
  private static let formatVersion: Int = 1
  private static let ruleKeys: [String] = ["mode", "unsupported", "minimumVersion"]
  private static let routeLimit: Int = 500

  let file: String
  let appIDs: [String]

  /// - Parameter mode: For a file that names none.
  func read(_ bytes: [UInt8], mode: Policy.Mode) throws(PinwatchError) -> Policy {
    let document = try JSONReader.read(bytes, file: file)
    try checkKeys(of: document, among: ["version", "routes", "enrolPercent"] + Self.ruleKeys)
    guard document["version"]?.integer == Self.formatVersion else {
      throw problem(
        "it is not a policy of version 1", at: document["version"] ?? document, hint: #"write "version": 1"#)
    }
    let fallback = try readRule(document, over: Policy.Rule(mode: mode))
    let share = document["enrolPercent"] ?? .number(100)
    guard let enrolPercent = share.integer, (0...100).contains(enrolPercent) else {
      throw problem("'enrolPercent' is not a share", at: share, hint: "write a whole number from 0 to 100")
    }
    let list = document["routes"] ?? .array([])
    guard let items = list.items, items.count <= Self.routeLimit else {
      throw problem("'routes' is not a list of up to \(Self.routeLimit)", at: list, hint: #"write [{"path": "/pay"}]"#)
    }
    var routes: [Policy.Rule] = []
    for item in items {
      let route = try readRoute(item, over: fallback)
      guard !routes.contains(where: { $0.method == route.method && $0.foldedPrefix == route.foldedPrefix }) else {
        throw problem("the route \(route.name.quoted) is there twice", at: item, hint: "merge the two")
      }
      routes.append(route)
    }
    return Policy(fallback: fallback, routes: routes, enrolPercent: enrolPercent)
  }

  private func readRoute(_ node: DocumentValue, over fallback: Policy.Rule) throws(PinwatchError) -> Policy.Rule {
    try checkKeys(of: node, among: ["path", "method"] + Self.ruleKeys)
    guard let path = node["path"]?.string, path.hasPrefix("/"), path.utf8.count <= 200, path.printable == path,
      !path.contains(where: "*?#;{} ".contains), !path.contains("/:")
    else {
      throw problem(
        "a route needs a 'path' that starts with a slash, and has no pattern or query", at: node["path"] ?? node,
        hint: "write only its start, such as /pay, which also covers everything below it")
    }
    var rule = try readRule(node, over: fallback)
    if let written = node["method"] {
      guard let method = written.string?.uppercased(), !method.isEmpty, method.allSatisfy({ $0.isASCII && $0.isLetter })
      else { throw problem("'method' is not one method", at: written, hint: "write one such as POST, or leave it out") }
      rule.method = method
    }
    rule.prefix = Policy.segments(ofDecoded: Array(path.utf8))
    rule.name = rule.method.map { "\($0) \(path)" } ?? path
    return rule
  }

  private func readRule(_ node: DocumentValue, over inherited: Policy.Rule) throws(PinwatchError) -> Policy.Rule {
    var rule = inherited
    if let mode = try readChoice("mode", in: node, among: Policy.Mode.allCases.map(\.rawValue)) {
      rule.mode = Policy.Mode(rawValue: mode) ?? .enforce
    }
    if let answer = try readChoice("unsupported", in: node, among: ["deny", "allow"]) {
      rule.allowsUnsupported = answer == "allow"
    }
    guard let minimum = node["minimumVersion"] else { return rule }
    for member in minimum.members ?? appIDs.map({ DocumentValue.Member($0, minimum) }) {
      guard appIDs.contains(member.key) else {
        throw problem(
          "\(member.key.quoted) is not an app of this server", at: member.node,
          hint: member.key.suggestion(from: appIDs) ?? "name it as --app-id does")
      }
      // As a number, 1.10 could not be told from 1.1 by most programs that write JSON.
      guard let version = (member.node.string ?? member.node.integer.map(String.init)).flatMap(AppVersion.init) else {
        throw problem(
          "a minimum version is not a CFBundleVersion", at: member.node, hint: #"write it as "412" or "4.1.2""#)
      }
      rule.minimumVersions[member.key] = version
    }
    return rule
  }

  private func readChoice(_ key: String, in node: DocumentValue, among choices: [String]) throws(PinwatchError)
    -> String?
  {
    guard let written = node[key] else { return nil }
    guard let choice = written.string?.trimmed.lowercased(), choices.contains(choice) else {
      throw problem("'\(key)' has a value that it cannot take", at: written, hint: "write \(choices.listed("or"))")
    }
    return choice
  }

  private func checkKeys(of node: DocumentValue, among keys: [String]) throws(PinwatchError) {
    guard let members = node.members else { throw problem("this is not an object", at: node, hint: "write {…}") }
    guard let unknown = members.first(where: { !keys.contains($0.key) }) else { return }
    throw problem(
      "the key \(unknown.key.quoted) is not known", at: unknown.node,
      hint: unknown.key.suggestion(from: keys) ?? "the keys here are \(keys.listed())")
  }

  private func problem(_ message: String, at node: DocumentValue, hint: String) -> PinwatchError {
    PinwatchError(.badInput, message, at: Location(file: file, line: node.line), hint: hint)
  }
}
