// -std=c++17
#include <any>
#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <variant>

#include "show.h"

struct Node : std::enable_shared_from_this<Node> {
    int value;
    Node(int value) : value(value) { SHOW(+value); }
    virtual ~Node() { SHOW(-value); }
};

struct Failure : std::exception {};

int main()
{
    std::weak_ptr<Node> watcher;
    {
        auto node = std::make_shared<Node>(1);
        watcher = node->shared_from_this();
        std::shared_ptr<Node> other(new Node(2), [](Node *each) { SHOW(3), delete each; });
        std::function<int(int)> scale = [node, other](int n) { return n * other->value; };
        node.reset();
        SHOW(watcher.lock()->value), SHOW(watcher.use_count()), SHOW(scale(21));
        SHOW(std::bind(std::minus<>(), std::placeholders::_1, 3)(std::make_unique<Node>(9)->value));
    }
    SHOW(watcher.expired()), SHOW(!watcher.lock());

    std::optional<std::tuple<int, char>> maybe;
    SHOW(maybe.has_value());
    auto [number, letter] = maybe.emplace(4, 'x');
    SHOW(number + letter + std::get<0>(maybe.value()));
    std::variant<char, float, std::unique_ptr<Node>> choice = std::make_unique<Node>(5);
    choice = 2.5f;
    SHOW(std::visit([](auto &each) { return bool(each); }, choice) + std::get<float>(choice) * 2);
    SHOW(std::any_cast<int>(std::any(6)));
    std::puts(std::unique_ptr<std::exception>(new Failure)->what());

    alignas(16) std::byte buffer[40];
    void *place = buffer + 1;
    std::size_t room = 39;
    SHOW((std::byte *)std::align(16, 8, place, room) - buffer), SHOW(room), SHOW(!std::align(32, 30, place, room));

    std::atomic<int> count{5};
    int expected = 1;
    SHOW(count++), SHOW(count.fetch_xor(3)), SHOW(count.compare_exchange_strong(expected, 8)), SHOW(expected);
    SHOW(count.compare_exchange_strong(expected, 8)), SHOW(count.exchange(2)), SHOW(count -= 3);
    std::atomic_thread_fence(std::memory_order_seq_cst);
}
