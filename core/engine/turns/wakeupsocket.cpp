#include "core/engine/turns/wakeupsocket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace mpilens
{
namespace
{

struct AbstractAddress {
    sockaddr_un address{.sun_family = AF_UNIX};

    explicit AbstractAddress(const std::string& name) { name.copy(address.sun_path + 1, sizeof address.sun_path - 1); }
    const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address); }
};

Descriptor datagramSocket()
{
    return Descriptor(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

} // namespace

WakeupSocket::WakeupSocket(const std::string& name) : m_socket(datagramSocket())
{
    const int on = 1;
    m_open = setsockopt(m_socket, SOL_SOCKET, SO_PASSCRED, &on, sizeof on) == 0 &&
             bind(m_socket, AbstractAddress(name).get(), sizeof(sockaddr_un)) == 0;
}

bool WakeupSocket::exists(const std::string& name)
{
    return connect(datagramSocket(), AbstractAddress(name).get(), sizeof(sockaddr_un)) == 0;
}

bool WakeupSocket::send(const std::string& name, std::span<const std::byte> message) const
{
    return sendto(m_socket, message.data(), message.size(), 0, AbstractAddress(name).get(), sizeof(sockaddr_un)) >= 0;
}

bool WakeupSocket::receive(std::span<std::byte> message, int milliseconds) const
{
    pollfd wanted{.fd = m_socket, .events = POLLIN};
    if (poll(&wanted, 1, milliseconds) <= 0)
        return false;
    iovec body{message.data(), message.size()};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> control{};
    msghdr header{.msg_iov = &body, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    if (recvmsg(m_socket, &header, 0) != std::ssize(message) || CMSG_FIRSTHDR(&header) == nullptr)
        return false;
    // An abstract socket has no permissions, so any user could write to it.
    ucred sender{};
    std::memcpy(&sender, CMSG_DATA(CMSG_FIRSTHDR(&header)), sizeof sender);
    return sender.uid == getuid();
}

} // namespace mpilens
