#include "client/rpc/route.h"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <vector>

#include "client/input/source.h"
#include "proto/address.h"

namespace puzzle::cli {
namespace {

std::string ReadPem(const std::string& file) {
  if (file.empty()) return "";
  std::string text = ReadAll(*OpenFile(file), 4 << 20, Quote(file));
  if (text.find("-----BEGIN") != std::string::npos) return text;
  throw UsageError(Quote(file) + " is not a PEM file; convert it with openssl");
}

// gRPC allows a scheme before a host.
std::string_view WithoutScheme(std::string_view address) {
  for (const std::string_view scheme : {"dns:///", "ipv4:", "ipv6:"}) {
    if (address.starts_with(scheme)) return address.substr(scheme.size());
  }
  return address;
}

std::string Host(std::string_view address) {
  return ParseHostAndPort(WithoutScheme(address))->host;
}

void CheckAddress(const std::string& address) {
  const auto socket = SocketPath(address);
  if (socket ? !socket->empty() : ParseHostAndPort(WithoutScheme(address)).has_value()) return;
  throw UsageError(Quote(address) + " is not a server's address; write unix:PATH or HOST:PORT");
}

// A socket's path as a part of gRPC's target, which is a URI. gRPC splits it at commas even if they
// are escaped, so such a path is reached through a descriptor that stays open.
std::string EscapeSocket(std::filesystem::path path) {
  const auto alias = [](const std::filesystem::path& file) -> std::filesystem::path {
    return fmt::format("/proc/self/fd/{}", open(file.c_str(), O_PATH | O_CLOEXEC));
  };
  if (path.filename().native().find(',') != std::string::npos) {
    path = alias(path);
  } else if (path.native().find(',') != std::string::npos) {
    path = alias(path.parent_path()) / path.filename();  // The folder outlives any one socket.
  }
  return absl::StrReplaceAll(path.native(), {{"%", "%25"}, {"#", "%23"}, {"?", "%3F"}});
}

// gRPC takes a list of addresses only if they are numbers of one family, so IPv4 ones are mapped.
std::optional<std::string> ResolveAsIpv6(const std::string& address) {
  for (const int family : {AF_INET, AF_INET6}) {
    const addrinfo hints = {.ai_family = family, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(Host(address).c_str(), nullptr, &hints, &found) != 0) continue;
    std::array<char, NI_MAXHOST> host = {};
    getnameinfo(found->ai_addr, found->ai_addrlen, host.data(), host.size(), nullptr, 0,
                NI_NUMERICHOST);
    freeaddrinfo(found);
    return fmt::format("[{}{}]{}", family == AF_INET ? "::ffff:" : "", host.data(),
                       address.substr(address.rfind(':')));
  }
  return std::nullopt;
}

std::string ListTarget(const std::vector<std::string>& addresses, bool sockets) {
  std::vector<std::string> listed;
  for (const std::string& address : addresses) {
    if (SocketPath(address).has_value() != sockets) {
      throw UsageError("the servers must all be Unix sockets, or all be HOST:PORT");
    }
    if (sockets) {
      listed.push_back(EscapeSocket(*SocketPath(address)));
    } else if (const auto resolved = ResolveAsIpv6(address)) {
      listed.push_back(*resolved);
    }
  }
  if (listed.empty()) throw std::runtime_error("cannot look up any server's name; check --server");
  return fmt::format("{}:{}", sockets ? "unix" : "ipv6", fmt::join(listed, ","));
}

}  // namespace

Route::Route(const ServerOptions& options) : is_default(options.addresses.empty()) {
  const std::vector<std::string> addresses =
      is_default ? std::vector{"unix:" + DefaultSocket().string()} : options.addresses;
  std::ranges::for_each(addresses, CheckAddress);
  const bool sockets = SocketPath(addresses[0]).has_value();
  const bool local = sockets || std::ranges::all_of(addresses, [](const std::string& address) {
                       return IsLoopback(WithoutScheme(address));
                     });
  shown = fmt::format("{}", fmt::join(addresses, ","));
  target = addresses.size() == 1 && !sockets ? addresses[0] : ListTarget(addresses, sockets);
  if (addresses.size() == 1) socket = SocketPath(addresses[0]);
  streams = options.streams > 0 ? options.streams : addresses.size();
  spreads = addresses.size() > 1 || (streams > 1 && !sockets);
  may_use_proxy = !local && addresses.size() == 1;

  const bool asks_tls = options.tls || !options.authority_file.empty() ||
                        !options.certificate_file.empty() || !options.name.empty();
  if (asks_tls && sockets) {
    throw UsageError(
        "a Unix socket needs no TLS; drop the TLS options, or give --server HOST:PORT");
  }
  tls = asks_tls || (!local && !options.plaintext);
  name = tls && options.name.empty() && addresses.size() > 1 ? Host(addresses[0]) : options.name;
  authority_pem = ReadPem(options.authority_file);
  certificate_pem = ReadPem(options.certificate_file);
  key_pem = ReadPem(options.key_file);
}

std::string Route::Explain(std::string_view complaint) const {
  const auto says = [&](std::string_view words) {
    return complaint.find(words) != std::string::npos;
  };
  if (says("Connection refused") || says("No such file")) {
    return "nothing is listening there; start puzzled, or check --server and PUZZLE_SERVER";
  }
  if (tls && (says("Peer name") || says("Hostname Verification"))) {
    return "the TLS handshake failed, because the server's certificate is for another name; "
           "call it by that name, or give --tls-name";
  }
  if (tls && (says("Empty address list") || says("empty address list") || says("secure client"))) {
    return "the TLS files cannot be used; check that --tls-key belongs to --tls-cert";
  }
  if (tls && says("andshake failed")) {
    return "the TLS handshake failed; either the server's certificate is expired or not from "
           "a trusted CA (give --tls-ca), or the server speaks plain text (give --plaintext)";
  }
  const bool hung_up = says("Socket closed") || says("reset by peer") || says("Broken pipe") ||
                       says("andshake read failed") || says("unwrap") || says("Unwrap");
  if (socket || !hung_up) return std::string(complaint);
  if (!tls) return "the server hung up; if it speaks TLS, give --tls or --tls-ca";
  return fmt::format(
      "the server hung up in the TLS handshake; either it {}, or it speaks "
      "plain text (give --plaintext)",
      certificate_pem.empty() ? "wants a client certificate (give --tls-cert and --tls-key)"
                              : "does not trust the client certificate (check --tls-cert)");
}

}  // namespace puzzle::cli
