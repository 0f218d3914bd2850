"""The simplest agent there is. Can you make it do better?"""


class GoRight:
    def learn(self, env, seed):
        pass  # it learns nothing

    def act(self, view):
        # view.walls[0] to [3] say whether there is a wall up, right, down and left.
        # Return a move: "up", "right", "down" or "left".
        return "right"
