"""An agent that names its moves and remembers within an episode. It learns nothing."""


class WallFollower:
    def train(self, mazes, seed):
        pass

    def reset(self):
        self.heading = 0

    def act(self, view):
        turns = [(self.heading + turn) % 4 for turn in (1, 0, 3, 2)]  # right, ahead, left, back
        self.heading = next((move for move in turns if not view.walls[move]), self.heading)
        return self.heading
