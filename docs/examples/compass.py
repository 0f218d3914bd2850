"""Head for the goal, and leave dead ends to the memory rule. It learns nothing."""


class HeadForTheGoal:
    def learn(self, env, seed):
        pass

    def act(self, view):
        down, right, _ = view.compass  # each is -1, 0 or 1
        # Scores for up, right, down and left. Of the open moves to the least
        # visited tiles, the memory rule takes the one with the highest score.
        return [-down, right, down, -right]
