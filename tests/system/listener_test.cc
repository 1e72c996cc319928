#include "daemon/rpc/listener.h"

#include <gtest/gtest.h>
#include <netdb.h>
#include <netinet/tcp.h>

#include <future>

namespace puzzle::daemon {
namespace {

// Whether a connection to the listener's port on `host` succeeds.
bool Reaches(const char* host, const Listener& listener) {
  const std::string port = std::to_string(ParseHostAndPort(listener.address())->port);
  const addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host, port.c_str(), &hints, &found) != 0) return false;
  const Descriptor client(socket(found->ai_family, SOCK_STREAM, 0));
  const bool connected = connect(*client, found->ai_addr, found->ai_addrlen) == 0;
  freeaddrinfo(found);
  return connected;
}

int Option(const Descriptor& socket, int level, int name) {
  int value = 0;
  socklen_t length = sizeof value;
  getsockopt(*socket, level, name, &value, &length);
  return value;
}

TEST(Listener, RefusesMalformedAddresses) {
  for (const char* bad : {"", "9464", ":0", "unix:", "localhost", "localhost:", "localhost:-1",
                          "localhost:+1", "localhost:65536", "localhost:0,1", "localhost:0s",
                          "::1:0", "[::1:0", "[127.0.0.1]:0", "localhost:0,localhost:0"}) {
    EXPECT_THROW(Listener{bad}, std::runtime_error) << bad;
  }
}

TEST(Listener, BindsExactlyWhatWasAsked) {
  try {
    const Listener probe("[::1]:0");
  } catch (const std::runtime_error&) {
    GTEST_SKIP() << "This machine has no IPv6.";
  }
  for (const auto& [address, ipv4, ipv6] : {std::tuple("127.0.0.1:0", true, false),
                                            {"0.0.0.0:0", true, false},
                                            {"[::1]:0", false, true},
                                            {"[::]:0", true, true}}) {
    const Listener listener(address);
    EXPECT_EQ(Reaches("127.0.0.1", listener), ipv4) << address;
    EXPECT_EQ(Reaches("::1", listener), ipv6) << address;
  }
}

TEST(Listener, HoldsItsPortUntilItStops) {
  Listener listener("localhost:0");
  listener.Start([](Descriptor /*connection*/) {});
  EXPECT_TRUE(Reaches("127.0.0.1", listener));
  EXPECT_THROW(Listener{listener.address()}, std::runtime_error);
  listener.Stop();
  EXPECT_NO_THROW(Listener{listener.address()});
}

TEST(Listener, ConnectionsFromOtherMachinesAreProbed) {
  std::promise<Descriptor> accepted;
  Listener listener("0.0.0.0:0");
  listener.Start([&](Descriptor connection) { accepted.set_value(std::move(connection)); });
  ASSERT_TRUE(Reaches("127.0.0.1", listener));
  const Descriptor connection = accepted.get_future().get();
  EXPECT_EQ(Option(connection, IPPROTO_TCP, TCP_NODELAY), 1);
  EXPECT_EQ(Option(connection, SOL_SOCKET, SO_KEEPALIVE), 1);
  EXPECT_EQ(Option(connection, IPPROTO_TCP, TCP_KEEPIDLE), 60);
  EXPECT_EQ(Option(connection, IPPROTO_TCP, TCP_USER_TIMEOUT), 120'000);
}

}  // namespace
}  // namespace puzzle::daemon
