// A named socket on which a process sleeps until another of the same user, on the same host, sends it a message.
// The name is in Linux's abstract namespace, so nothing is left behind however the process ends.
#pragma once

#include "core/engine/handles.h"

#include <optional>
#include <span>
#include <string>

namespace mpilens
{

class WakeupSocket
{
public:
    explicit WakeupSocket(const std::string& name);

    /// False if the name was taken, or the system allows no such socket.
    bool isOpen() const { return m_open; }
    /// Whether a process on this host has a socket of that name.
    static bool exists(const std::string& name);

    /// Returns whether the message was delivered. It never waits.
    template <typename Message>
    bool ring(const std::string& name, const Message& message) const
    {
        return send(name, std::as_bytes(std::span(&message, 1)));
    }

    /// Sleeps for at most this long; without limit if it is negative. It may return early, with nothing.
    template <typename Message>
    std::optional<Message> await(int milliseconds) const
    {
        Message message{};
        return receive(std::as_writable_bytes(std::span(&message, 1)), milliseconds) ? std::optional(message)
                                                                                     : std::nullopt;
    }

private:
    bool send(const std::string& name, std::span<const std::byte> message) const;
    bool receive(std::span<std::byte> message, int milliseconds) const;

    Descriptor m_socket;
    bool m_open = false;
};

} // namespace mpilens
