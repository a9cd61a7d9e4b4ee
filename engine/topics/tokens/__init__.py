"""How does a model see this text?

Start with reports.py. pipeline_picture.py follows the stages that make a text's tokens,
splitting.py explains the second stage, and card_picture.py draws what is known of one token.
"""
