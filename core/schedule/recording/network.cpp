#include "core/schedule/recording/network.h"

#include "core/analysis/textbook.h"
#include "core/base/error.h"

#include <cmath>

namespace mpilens::recording
{
namespace
{

using schedule::Cost;

double meanSizeOf(const Flow& flow)
{
    return flow.messages > 0 ? flow.bytes / flow.messages : 0;
}

/// Making a communicator takes about this many small collectives.
constexpr double barriersForAGroup = 3;

} // namespace

Network::Network(const Recording& recording, const schedule::Profile& profile)
    : m_recording(recording), m_profile(profile), m_oneWay(profile.oneWay.known() ? profile.oneWay : profile.message),
      m_exchange(profile.exchange.known() ? profile.exchange : m_oneWay)
{
    if (!profile.message.known())
        throw InputError("the profile '{}' has no times of messages. Measure it on two ranks or more, or give a "
                         "latency and a bandwidth.",
                         profile.name);
    for (const Rank& rank : std::span(recording.ranks).first(recording.hasReceives ? 0 : recording.ranks.size()))
        for (const CallRow& row : rank.rows)
            if (recording.calls[row.call].group == CallClass::PointToPoint)
                add(m_allSent, row.sent);
    if (const std::string caution = fewRoundsCaution(profile); !caution.empty())
        m_cautions.insert(caution);
    if (profile.message.measured && !profile.oneWay.known())
        m_cautions.insert("The profile has only a stream of messages, which hides their latency. Measure it again with "
                          "'mpilens schedule profile'.");
    else if (profile.message.measured && !profile.exchange.known())
        m_cautions.insert(
            "The profile has no exchange, so sending both ways at once is taken to cost no more than one way.");
}

void Network::add(DirectionTime& sums, const Flow& flow)
{
    if (flow.messages == 0)
        return;
    sums.messages += flow.messages;
    sums.streamed += flow.messages * at(m_profile.message, meanSizeOf(flow));
    sums.inTurn += flow.messages * at(m_oneWay, meanSizeOf(flow));
    sums.exchanged += flow.messages * at(m_exchange, meanSizeOf(flow));
}

/// Each receive call is taken to get the mean of all messages that were sent.
Network::DirectionTime Network::estimatedReceives(const Rank& rank) const
{
    double receives = 0;
    for (const CallRow& row : rank.rows)
        if (const CallKind& kind = m_recording.calls[row.call];
            kind.group == CallClass::PointToPoint && (kind.onlyReceives || kind.name.starts_with("MPI_Sendrecv")))
            receives += row.count;
    const double share = m_allSent.messages > 0 ? std::min(receives / m_allSent.messages, 1.0) : 0;
    return {share * m_allSent.messages, share * m_allSent.streamed, share * m_allSent.inTurn,
            share * m_allSent.exchanged};
}

double Network::at(const Cost& cost, double bytes)
{
    if (cost.measured && cost.points.back().first > 0 && bytes > 2 * static_cast<double>(cost.points.back().first))
        m_cautions.insert(
            "Some sizes are far above the largest in the profile, and are extrapolated at its last rate.");
    return cost.at(bytes);
}

double Network::textbookSeconds(Operation operation, double bytes, int ranks) const
{
    double least = HUGE_VAL;
    for (const Textbook& algorithm : textbookAlgorithms({.operation = operation}))
        least = std::min(least, algorithm.cost([&](double size) { return m_exchange.at(size); }, bytes, ranks));
    return least;
}

double Network::collectiveSeconds(Operation operation, double bytes, int ranks)
{
    // With nothing to move, libraries return at once.
    if (ranks < 2 || (bytes == 0 && operation != Operation::Barrier))
        return 0;
    const auto other = m_profile.collectives.find(operation);
    const auto* measured = other != m_profile.collectives.end() ? &other->second : nullptr;
    measured = operation == Operation::Bcast ? &m_profile.broadcasts : measured;
    if (measured == nullptr || measured->empty()) {
        m_cautions.insert(
            "Collectives that the profile lacks are taken to cost what the best textbook algorithm would.");
        return textbookSeconds(operation, bytes, ranks);
    }
    const auto& [nearest, cost] = *std::ranges::min_element(
        *measured, {}, [&](const auto& entry) { return std::abs(std::log(static_cast<double>(entry.first) / ranks)); });
    if (nearest == ranks)
        return at(cost, bytes);
    m_cautions.insert(fmt::format("Collectives were measured on {} ranks. On any other number, they are scaled as the "
                                  "best textbook algorithm would be.",
                                  nearest));
    const double there = textbookSeconds(operation, bytes, nearest);
    return there > 0 ? at(cost, bytes) * textbookSeconds(operation, bytes, ranks) / there : at(cost, bytes);
}

double Network::secondsOf(const CallRow& row)
{
    const CallKind& kind = m_recording.calls[row.call];
    const double size = row.sent.messages > 0 ? meanSizeOf(row.sent) : static_cast<double>(row.range.value_or(0));
    const double block = row.sent.messages > 0 ? row.blockBytes / row.sent.messages : size;
    if (kind.group == CallClass::Collective)
        return collectiveSeconds(kind.operation, block, row.ranks);
    if (kind.makesGroup)
        return barriersForAGroup * collectiveSeconds(Operation::Barrier, 0, m_recording.size);
    if (kind.group == CallClass::Neighbourhood)
        return row.ranks == 0 ? 0
                              : at(m_exchange, block) + (row.ranks - 1) * (at(m_exchange, block) - m_exchange.fixed() +
                                                                           m_profile.message.fixed());
    if (kind.group == CallClass::WindowSynchronisation)
        return 2 * m_oneWay.fixed();
    return kind.group == CallClass::File || !row.range ? 0 : m_oneWay.at(size);
}

/// What a rank both sends and receives either crosses, or goes in turn, as in a ping-pong. What is left over streams in
/// one direction. Messages that are sent together, between two turns from sending to receiving, share one latency.
NetworkTime Network::messageTime(const Rank& rank)
{
    DirectionTime sent;
    DirectionTime received;
    double crossing = 0;
    for (const CallRow& row : rank.rows) {
        if (m_recording.calls[row.call].group != CallClass::PointToPoint)
            continue;
        add(sent, row.sent);
        add(received, row.received);
        crossing += row.duplex * m_exchange.at(meanSizeOf(row.sent.messages > 0 ? row.sent : row.received));
    }
    if (!m_recording.hasReceives)
        received = estimatedReceives(rank);
    const DirectionTime& lesser = sent.exchanged < received.exchanged ? sent : received;
    const double sharing = lesser.messages - std::min(rank.turns.value_or(lesser.messages), lesser.messages);
    const auto withSharedLatency = [&](double seconds, const Cost& cost) {
        return std::max(seconds - sharing * std::max(cost.fixed() - m_profile.message.fixed(), 0.0), 0.0);
    };
    const double duplexShare = lesser.exchanged > 0 ? std::min(crossing / lesser.exchanged, 1.0) : 0;
    const double inTurn = 2 * withSharedLatency(lesser.inTurn, m_oneWay);
    const double bothWays = std::lerp(inTurn, withSharedLatency(lesser.exchanged, m_exchange), duplexShare);
    return {.pointToPoint = bothWays + std::abs(sent.streamed - received.streamed),
            .ifInTurn = std::max(inTurn - bothWays, 0.0)};
}

NetworkTime Network::timeOf(const Rank& rank)
{
    NetworkTime time = messageTime(rank);
    for (const CallRow& row : rank.rows) {
        const CallClass group = m_recording.calls[row.call].group;
        if (group == CallClass::Collective || group == CallClass::Neighbourhood)
            time.collective += row.sent.messages * secondsOf(row);
        else if (m_recording.calls[row.call].makesGroup)
            time.collective += row.count * secondsOf(row);
        else if (group == CallClass::WindowSynchronisation)
            time.pointToPoint += row.count * secondsOf(row);
        else if (const Flow& flow = row.sent.bytes > row.received.bytes ? row.sent : row.received;
                 group == CallClass::OneSided && flow.messages > 0)
            time.pointToPoint += flow.messages * at(m_profile.message, meanSizeOf(flow));
    }
    return time;
}

} // namespace mpilens::recording
