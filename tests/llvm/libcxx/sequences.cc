// -std=c++11
#include <algorithm>
#include <array>
#include <bitset>
#include <deque>
#include <forward_list>
#include <list>
#include <numeric>
#include <queue>
#include <valarray>
#include <vector>

#include "show.h"

template <class T> void sort_numbers()
{
    for (int count : {0, 1, 2, 3, 9, 50}) {
        T numbers[50];
        for (int i = 0; i < count; i++)
            numbers[i] = T(i * 37 % 23 - 5 * (T(-1) < 0));
        std::sort(numbers, numbers + count);
        SHOW(std::is_sorted(numbers, numbers + count) * std::accumulate(numbers, numbers + count, 1));
    }
}

int main()
{
    std::vector<int> numbers(20);
    std::iota(numbers.begin(), numbers.end(), -5);
    std::rotate(numbers.begin(), numbers.begin() + 7, numbers.end());
    numbers.erase(std::remove_if(numbers.begin(), numbers.end(), [](int n) { return n % 3 == 0; }), numbers.end());
    numbers.push_back(4);
    show("vector", numbers);
    std::random_shuffle(numbers.begin(), numbers.end());
    std::sort(numbers.begin(), numbers.end());
    show("sorted", numbers);
    SHOW(std::lower_bound(numbers.begin(), numbers.end(), 5) - numbers.begin());
    sort_numbers<unsigned char>(), sort_numbers<short>(), sort_numbers<unsigned long>();
    sort_numbers<long long>(), sort_numbers<float>(), sort_numbers<double>();

    std::list<int> list{3, 1, 2};
    list.sort();
    show("list", list);
    show("forward", std::forward_list<int>(list.rbegin(), list.rend()));
    std::deque<char> deque;
    deque.push_back(2);
    show("deque", deque);
    std::priority_queue<int> heap(numbers.begin(), numbers.end());
    heap.pop();
    SHOW(heap.top());

    std::array<int, 3> order{{1, 3, 2}};
    std::next_permutation(order.begin(), order.end());
    show("array", order);
    std::bitset<70> bits(0x8421);
    SHOW((bits << 60).count());
    std::valarray<std::size_t> lanes;
    lanes.resize(3, 2);
    lanes *= lanes;
    SHOW(lanes.sum());
}
