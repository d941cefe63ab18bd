import PinwatchModel
import PinwatchSupport

extension Arguments {
  private static let aboutConnections: [Option] = [
    .resolve, .dnsServer, .quick, .timeout, .retries, .jobs, .proxy, .cacert,
  ]
  private static let aboutCT: [Option] = [.ctLogs, .ctPolicy]

  /// The options that were given, and that another one or the command itself leaves with nothing to do.
  var unusedOptions: [Omission] {
    var reasons: [(options: [Option], reason: String)] = []
    if !command.checksCT {
      reasons.append((Self.aboutCT + [.cacert], "\(command.name) does not check CT"))
    } else if skippedNames.contains(Rule.Group.ct.rawValue) {
      reasons.append((Self.aboutCT + [.cacert], "CT is skipped"))
    }
    if has(.offline) || skippedNames.contains(Rule.Group.net.rawValue) {
      reasons.append((Self.aboutConnections, "the run is offline"))
    }

    if command.name == Command.updateSign.name { reasons.append((Option.forProjects, "a pin-set is no project")) }
    if has(.quick) { reasons.append(([.dnsServer], "--quick looks up no CAA records")) }

    // The monitor also needs these for its alerts, and says itself when it does not.
    let stillUsed = command.options.contains { $0.name == Option.webhook.name } ? Option.fetching + [.cacert] : []
    let omissions = reasons.flatMap { options, reason in
      options.filter(has).map { Omission(.option, $0.name, reason: reason) }
    }
    return omissions.filter { omission in !stillUsed.contains { $0.name == omission.name } }.uniqued(by: \.name)
  }
}
